package subak.compute.values;

import java.util.Arrays;
import java.util.zip.CRC32C;

/** Keeps each long text once among some {@link Texts}, so that equal texts have equal places. */
final class TextIndex {
    private final Texts texts;
    private final CRC32C checksum = new CRC32C();
    /** Pairs of a hash and a place; no text has the place zero. */
    private long[] slots = new long[32];

    private int size;

    TextIndex(Texts texts) {
        this.texts = texts;
    }

    long place(byte[] utf8, int start, int length) {
        if (size > slots.length / 3) {
            grow();
        }
        checksum.reset();
        checksum.update(utf8, start, length);
        long hash = checksum.getValue() * 0x9E3779B97F4A7C15L;
        int slot = firstSlot(hash);
        for (; slots[slot + 1] != 0; slot = (slot + 2) & (slots.length - 1)) {
            if (slots[slot] == hash && isSame(slots[slot + 1], utf8, start, length)) {
                return slots[slot + 1];
            }
        }
        size++;
        slots[slot] = hash;
        slots[slot + 1] = texts.add(utf8, start, length);
        return slots[slot + 1];
    }

    void clear() {
        Arrays.fill(slots, 0);
        size = 0;
    }

    long bytes() {
        return (long) Long.BYTES * slots.length;
    }

    private boolean isSame(long place, byte[] utf8, int start, int length) {
        byte[] page = texts.page(place);
        int at = Texts.start(place);
        return Arrays.equals(page, at, at + Texts.length(page, place), utf8, start, start + length);
    }

    /** By the hash's high bits, so that growing moves the pairs in order. */
    private int firstSlot(long hash) {
        return (int) (hash >>> (Long.numberOfLeadingZeros(slots.length) + 1)) & ~1;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        for (int from = 0; from < old.length; from += 2) {
            int slot = firstSlot(old[from]);
            while (old[from + 1] != 0 && slots[slot + 1] != 0) {
                slot = (slot + 2) & (slots.length - 1);
            }
            if (old[from + 1] != 0) {
                System.arraycopy(old, from, slots, slot, 2);
            }
        }
    }
}
