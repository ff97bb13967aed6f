package subak.compute.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import subak.core.Io;

/** Columns of numbers, and texts, on a stream. A block of numbers is its first one, and each one's distance from that in the fewest bytes. */
public final class Saved {
    private static final int BLOCK = 2048;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Saved() {}

    public static final class Writer {
        private final DataOutputStream out;
        private final byte[] block = new byte[BLOCK * Long.BYTES];

        private long unpackedBytes;

        public Writer(OutputStream out) {
            this.out = new DataOutputStream(out);
        }

        public void number(long value) {
            Io.run(() -> out.writeLong(value));
        }

        public void text(String text) {
            byte[] bytes = text.getBytes(UTF_8);
            number(bytes.length);
            bytes(bytes);
        }

        void bytes(byte[] bytes) {
            Io.run(() -> out.write(bytes));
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
                for (int i = 0; i < length; i++) {
                    wide[i] = values[start + i];
                }
                write(wide, 0, length);
            }
        }

        private void write(long[] values, int start, int length) {
            long base = values[start];
            long magnitudes = 0;
            for (int i = start; i < start + length; i++) {
                long distance = values[i] - base;
                magnitudes |= distance << 1 ^ distance >> 63;
            }
            int width = (Long.SIZE + 7 - Long.numberOfLeadingZeros(magnitudes)) / Byte.SIZE;
            // Each value is written whole, and the next overwrites the bytes that it does not need.
            for (int i = 0; i < length; i++) {
                LONGS.set(block, i * width, values[start + i] - base);
            }
            number(base);
            number(width);
            Io.run(() -> out.write(block, 0, length * width));
        }
    }

    public static final class Reader {
        private final DataInputStream in;
        private final byte[] block = new byte[BLOCK * Long.BYTES];

        public Reader(InputStream in) {
            this.in = new DataInputStream(in);
        }

        public long number() {
            return Io.get(in::readLong);
        }

        public String text() {
            return new String(bytes((int) number()), UTF_8);
        }

        byte[] bytes(int length) {
            return Io.get(() -> in.readNBytes(length));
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
                narrow(wide, values, start, length);
            }
            return values;
        }

        private void read(long[] values, int start, int length) {
            long base = number();
            int width = (int) number();
            Io.run(() -> in.readFully(block, 0, length * width));
            widen(block, width, base, values, start, length);
        }
    }

    private static void widen(byte[] block, int width, long base, long[] values, int start, int length) {
        int unused = Long.SIZE - width * Byte.SIZE;
        if (width == 0) {
            Arrays.fill(values, start, start + length, base);
            return;
        }
        for (int i = 0, at = 0; i < length; i++, at += width) {
            values[start + i] = base + ((long) LONGS.get(block, at) << unused >> unused);
        }
    }

    private static void narrow(long[] wide, int[] values, int start, int length) {
        for (int i = 0; i < length; i++) {
            values[start + i] = (int) wide[i];
        }
    }
}
