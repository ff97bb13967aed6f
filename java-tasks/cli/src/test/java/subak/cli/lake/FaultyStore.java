package subak.cli.lake;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import subak.core.Digest;
import subak.core.lake.Layout;
import subak.core.store.Store;

/** Fails one operation, counted from 1, and perhaps all that follow it. */
final class FaultyStore extends ForwardingStore {
    enum Fault {
        /** One operation fails, and the command goes on as it sees fit. */
        OUTAGE,
        /** Nothing more reaches the store. */
        CRASH,
        /** A crash, after which whatever the store does not promise to have synced is lost or torn. */
        POWER_CUT
    }

    /** The manifests that the store said it had created, with their checksums. */
    final Map<String, String> acknowledged = new ConcurrentHashMap<>();

    private final Map<String, Optional<byte[]>> beforeReplacing = new TreeMap<>();
    private final Fault fault;
    private final int failing;
    private final boolean afterEffect;
    private int operations;

    FaultyStore(Store store, Fault fault, int failing, boolean afterEffect) {
        super(store);
        this.fault = fault;
        this.failing = failing;
        this.afterEffect = afterEffect;
    }

    synchronized int operations() {
        return operations;
    }

    @Override
    synchronized <T> T around(String operation, String path, Supplier<T> effect) {
        operations++;
        if ((operations == failing && !afterEffect) || (operations > failing && fault != Fault.OUTAGE)) {
            throw outage();
        }
        if (operation.equals("replace")) {
            beforeReplacing.computeIfAbsent(path, store::read);
        } else if (operation.equals("delete")) {
            beforeReplacing.remove(path);
        }
        T result = effect.get();
        if (operations == failing) {
            throw outage();
        }
        return result;
    }

    @Override
    public boolean create(String path, byte[] bytes) {
        boolean created = super.create(path, bytes);
        if (created && path.startsWith(Layout.MANIFESTS)) {
            acknowledged.put(path, Digest.ofBytes(bytes));
        }
        return created;
    }

    /** Each file that was swapped in goes back, is torn or happens to survive, and every cached file is torn. */
    void loseUnsynced(Random random) {
        beforeReplacing.forEach((path, old) -> {
            switch (random.nextInt(3)) {
                case 0 -> old.ifPresentOrElse(bytes -> store.replace(path, bytes), () -> store.delete(path));
                case 1 -> tear(path, random);
                default -> {}
            }
        });
        store.list(Layout.CACHE).forEach(entry -> tear(entry.path(), random));
    }

    private void tear(String path, Random random) {
        store.read(path)
                .ifPresent(bytes -> store.replace(path, Arrays.copyOf(bytes, random.nextInt(bytes.length + 1))));
    }
}
