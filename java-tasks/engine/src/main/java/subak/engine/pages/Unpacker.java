package subak.engine.pages;

import com.github.luben.zstd.ZstdDecompressCtx;

/** What one thread needs to load chunks. */
public final class Unpacker implements AutoCloseable {
    final ZstdDecompressCtx zstd = new ZstdDecompressCtx();
    private final Chunk spare = new Chunk();

    /** A chunk to load into, whose buffers are used again. */
    public Chunk spare() {
        return spare;
    }

    @Override
    public void close() {
        zstd.close();
    }
}
