"""Generates data, times Subak and its peers on it, and prints the results."""
