package subak.compute.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import subak.core.Io;

/** Columns of numbers, and texts, on a stream. A block of numbers is its first one, and each one's distance from that in few bytes. */
public final class Saved {
    private static final int BLOCK = 2048;

    private Saved() {}

    public static final class Writer {
        private final DataOutputStream out;
        private final ByteBuffer block = ByteBuffer.allocate(BLOCK * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        private final short[] shorts = new short[BLOCK];
        private final int[] ints = new int[BLOCK];
        private long unpackedBytes;

        public Writer(OutputStream out) {
            this.out = new DataOutputStream(out);
        }

        public void number(long value) {
            Io.run(() -> out.writeLong(value));
        }

        public void text(String text) {
            byte[] bytes = text.getBytes(UTF_8);
            bytes(bytes, bytes.length);
        }

        void bytes(byte[] bytes, int length) {
            number(length);
            Io.run(() -> out.write(bytes, 0, length));
        }

        /** What the arrays of longs written so far take in memory. */
        public long unpackedBytes() {
            return unpackedBytes;
        }

        public void longs(long[] values, int count) {
            unpackedBytes += (long) Long.BYTES * count;
            number(count);
            for (int start = 0; start < count; start += BLOCK) {
                write(values, start, Math.min(BLOCK, count - start));
            }
        }

        public void ints(int[] values) {
            number(values.length);
            long[] wide = new long[BLOCK];
            for (int start = 0; start < values.length; start += BLOCK) {
                int length = Math.min(BLOCK, values.length - start);
                widen(values, start, length, 0, wide, 0);
                write(wide, 0, length);
            }
        }

        private void write(long[] values, int start, int length) {
            long base = values[start];
            int width = width(values, start, length);
            switch (width) {
                case 1 -> {
                    byte[] bytes = block.array();
                    for (int i = 0; i < length; i++) {
                        bytes[i] = (byte) (values[start + i] - base);
                    }
                }
                case 2 -> {
                    for (int i = 0; i < length; i++) {
                        shorts[i] = (short) (values[start + i] - base);
                    }
                    block.asShortBuffer().put(shorts, 0, length);
                }
                case 4 -> {
                    narrow(values, start, length, base, ints, 0);
                    block.asIntBuffer().put(ints, 0, length);
                }
                case 8 -> block.asLongBuffer().put(values, start, length);
                default -> {}
            }
            number(base);
            bytes(block.array(), length * width);
        }

        private static int width(long[] values, int start, int length) {
            long magnitudes = 0;
            for (int i = start; i < start + length; i++) {
                long distance = values[i] - values[start];
                magnitudes |= distance << 1 ^ distance >> 63;
            }
            return magnitudes == 0
                    ? 0
                    : magnitudes >>> 8 == 0 ? 1 : magnitudes >>> 16 == 0 ? 2 : magnitudes >>> 32 == 0 ? 4 : 8;
        }
    }

    public static final class Reader {
        private final DataInputStream in;
        private final ByteBuffer block = ByteBuffer.allocate(BLOCK * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        private final short[] shorts = new short[BLOCK];
        private final int[] ints = new int[BLOCK];

        public Reader(InputStream in) {
            this.in = new DataInputStream(in);
        }

        public long number() {
            return Io.get(in::readLong);
        }

        public String text() {
            return new String(bytes(), UTF_8);
        }

        byte[] bytes() {
            byte[] bytes = new byte[(int) number()];
            Io.run(() -> in.readFully(bytes));
            return bytes;
        }

        public long[] longs() {
            return longs(new long[0]);
        }

        /** Uses the array again, with zeros after the values, if they fill most of it. */
        public long[] longs(long[] spare) {
            int count = (int) number();
            long[] values = count <= spare.length && count > spare.length / 2 ? spare : new long[count];
            for (int start = 0; start < count; start += BLOCK) {
                read(values, start, Math.min(BLOCK, count - start));
            }
            Arrays.fill(values, count, values.length, 0);
            return values;
        }

        public int[] ints() {
            int[] values = new int[(int) number()];
            long[] wide = new long[BLOCK];
            for (int start = 0; start < values.length; start += BLOCK) {
                int length = Math.min(BLOCK, values.length - start);
                read(wide, 0, length);
                narrow(wide, 0, length, 0, values, start);
            }
            return values;
        }

        private void read(long[] values, int start, int length) {
            long base = number();
            int size = (int) number();
            Io.run(() -> in.readFully(block.array(), 0, size));
            switch (size / length) {
                case 0 -> Arrays.fill(values, start, start + length, base);
                case 1 -> widen(block.array(), length, base, values, start);
                case 2 -> {
                    block.asShortBuffer().get(shorts, 0, length);
                    widen(shorts, length, base, values, start);
                }
                case 4 -> {
                    block.asIntBuffer().get(ints, 0, length);
                    widen(ints, 0, length, base, values, start);
                }
                default -> block.asLongBuffer().get(values, start, length);
            }
        }
    }

    private static void widen(byte[] from, int length, long base, long[] to, int start) {
        for (int i = 0; i < length; i++) {
            to[start + i] = base + from[i];
        }
    }

    private static void widen(short[] from, int length, long base, long[] to, int start) {
        for (int i = 0; i < length; i++) {
            to[start + i] = base + from[i];
        }
    }

    private static void widen(int[] from, int first, int length, long base, long[] to, int start) {
        for (int i = 0; i < length; i++) {
            to[start + i] = base + from[first + i];
        }
    }

    private static void narrow(long[] from, int first, int length, long base, int[] to, int start) {
        for (int i = 0; i < length; i++) {
            to[start + i] = (int) (from[first + i] - base);
        }
    }
}
