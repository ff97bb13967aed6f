package subak.engine.pages;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Parquet's mix of repeated and bit-packed numbers, read at rising positions, so that whole runs are stepped over. */
final class Runs {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;
    private final int width;
    private int nextRun;
    private int runStart;
    private int runEnd;
    private int runData;
    private boolean packed;
    private int counted;
    private int ones;

    /** The bytes must go on for a word past the last run. */
    Runs(byte[] bytes, int offset, int width) {
        this.bytes = bytes;
        this.nextRun = offset;
        this.width = width;
    }

    static long word(byte[] bytes, int offset) {
        return (long) WORD.get(bytes, offset);
    }

    int get(int position) {
        while (position >= runEnd) {
            startRun();
        }
        return (int) (bitsAt(position) & ((1L << width) - 1));
    }

    /** Of numbers that are one bit wide: how many ones come before this position. Call it before {@link #get}. */
    int onesBefore(int position) {
        while (counted < position) {
            while (counted >= runEnd) {
                startRun();
            }
            int count = Math.min(Math.min(position, runEnd) - counted, packed ? 56 : Integer.MAX_VALUE);
            ones += packed ? Long.bitCount(bitsAt(counted) & ((1L << count) - 1)) : count * (bytes[runData] & 1);
            counted += count;
        }
        return ones;
    }

    /** All of the numbers, which are one bit wide, and then at least a word of zeros. */
    long[] bitmap(int count) {
        long[] words = new long[count / Long.SIZE + 2];
        for (int position = 0; position < count; ) {
            while (position >= runEnd) {
                startRun();
            }
            int taken = Math.min(Math.min(runEnd, count) - position, Math.min(56, Long.SIZE - position % Long.SIZE));
            words[position >> 6] |=
                    ((packed ? bitsAt(position) : -(bytes[runData] & 1)) & ((1L << taken) - 1)) << position;
            position += taken;
        }
        return words;
    }

    void unpack(int[] into, int count) {
        long mask = (1L << width) - 1;
        for (int position = 0; position < count; ) {
            startRun();
            for (int end = Math.min(runEnd, count); position < end; position++) {
                into[position] = (int) (bitsAt(position) & mask);
            }
        }
    }

    private long bitsAt(int position) {
        long bit = packed ? (long) (position - runStart) * width : 0;
        return word(bytes, runData + (int) (bit >>> 3)) >>> (bit & 7);
    }

    private void startRun() {
        int header = 0;
        int shift = 0;
        byte next;
        do {
            next = bytes[nextRun++];
            header |= (next & 0x7f) << shift;
            shift += 7;
        } while (next < 0);
        int length = header >>> 1;
        packed = (header & 1) == 1;
        runData = nextRun;
        runStart = runEnd;
        runEnd += packed ? length * 8 : length;
        nextRun += packed ? length * width : (width + 7) / 8;
    }
}
