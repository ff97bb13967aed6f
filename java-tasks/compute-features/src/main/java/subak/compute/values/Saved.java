package subak.compute.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import subak.core.Io;

/** Columns of numbers and texts on a stream, for a cache. Each block of numbers takes the fewest bytes that hold them all. */
public final class Saved {
    private static final int BLOCK = 8192;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Saved() {}

    public record Writer(DataOutputStream out) {
        public void number(long value) {
            Io.run(() -> out.writeLong(value));
        }

        public void text(String text) {
            byte[] bytes = text.getBytes(UTF_8);
            number(bytes.length);
            Io.run(() -> out.write(bytes));
        }

        public void longs(long[] values, int count) {
            number(count);
            byte[] block = new byte[BLOCK * Long.BYTES];
            for (int start = 0; start < count; start += BLOCK) {
                write(values, start, Math.min(BLOCK, count - start), block);
            }
        }

        public void ints(int[] values) {
            number(values.length);
            byte[] block = new byte[BLOCK * Long.BYTES];
            long[] wide = new long[BLOCK];
            for (int start = 0; start < values.length; start += BLOCK) {
                int length = Math.min(BLOCK, values.length - start);
                for (int i = 0; i < length; i++) {
                    wide[i] = values[start + i];
                }
                write(wide, 0, length, block);
            }
        }

        private void write(long[] values, int start, int length, byte[] block) {
            long magnitudes = 0;
            for (int i = start; i < start + length; i++) {
                magnitudes |= values[i] ^ (values[i] >> 63);
            }
            int width = (Long.SIZE - Long.numberOfLeadingZeros(magnitudes)) / Byte.SIZE + 1;
            // Each value is written whole, and the next overwrites the bytes that it does not need.
            for (int i = 0; i < length; i++) {
                LONGS.set(block, i * width, values[start + i]);
            }
            number(width);
            Io.run(() -> out.write(block, 0, length * width));
        }
    }

    public record Reader(DataInputStream in) {
        public long number() {
            return Io.get(in::readLong);
        }

        public String text() {
            return new String(Io.get(() -> in.readNBytes((int) number())), UTF_8);
        }

        public long[] longs() {
            long[] values = new long[(int) number()];
            byte[] block = new byte[BLOCK * Long.BYTES];
            for (int start = 0; start < values.length; start += BLOCK) {
                read(values, start, Math.min(BLOCK, values.length - start), block);
            }
            return values;
        }

        public int[] ints() {
            int[] values = new int[(int) number()];
            byte[] block = new byte[BLOCK * Long.BYTES];
            long[] wide = new long[BLOCK];
            for (int start = 0; start < values.length; start += BLOCK) {
                int length = Math.min(BLOCK, values.length - start);
                read(wide, 0, length, block);
                narrow(wide, values, start, length);
            }
            return values;
        }

        private void read(long[] values, int start, int length, byte[] block) {
            int width = (int) number();
            Io.run(() -> in.readFully(block, 0, length * width));
            widen(block, width, values, start, length);
        }
    }

    private static void widen(byte[] block, int width, long[] values, int start, int length) {
        int unused = Long.SIZE - width * Byte.SIZE;
        for (int i = 0; i < length; i++) {
            values[start + i] = (long) LONGS.get(block, i * width) << unused >> unused;
        }
    }

    private static void narrow(long[] wide, int[] values, int start, int length) {
        for (int i = 0; i < length; i++) {
            values[start + i] = (int) wide[i];
        }
    }
}
