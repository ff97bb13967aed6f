package subak.compute.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import subak.core.Io;

/** Columns of numbers and texts on a stream, for a cache that only this build reads. */
public final class Saved {
    private static final int BLOCK = 8192;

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
            ByteBuffer block = ByteBuffer.allocate(BLOCK * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            for (int start = 0; start < count; start += BLOCK) {
                int length = Math.min(BLOCK, count - start);
                block.asLongBuffer().put(values, start, length);
                Io.run(() -> out.write(block.array(), 0, length * Long.BYTES));
            }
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
            ByteBuffer block = ByteBuffer.allocate(BLOCK * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            for (int start = 0; start < values.length; start += BLOCK) {
                int length = Math.min(BLOCK, values.length - start);
                Io.run(() -> in.readFully(block.array(), 0, length * Long.BYTES));
                block.asLongBuffer().get(values, start, length);
            }
            return values;
        }
    }
}
