"""What an engineer would write in Subak's place. Each peer is a program that does one `Task` in its working folder."""
