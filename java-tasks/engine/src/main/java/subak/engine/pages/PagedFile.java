package subak.engine.pages;

import com.github.luben.zstd.ZstdException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import subak.core.lake.ParquetColumn;
import subak.core.lake.ParquetFooter;

/**
 * A snapshot's file, for work that looks at few of its values and so is quicker without DuckDB, which decodes them all. It
 * knows only the columns of Subak's own types.
 */
public final class PagedFile {
    private static final Logger LOG = LoggerFactory.getLogger(PagedFile.class);

    private final ParquetFooter footer;
    private final List<ParquetColumn> columns;
    private final ByteBuffer bytes;

    public PagedFile(Path path) {
        footer = ParquetFooter.of(path);
        columns = ParquetColumn.of(footer);
        try (FileChannel channel = FileChannel.open(path)) {
            bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
        } catch (IOException | IllegalArgumentException tooLarge) {
            throw new UnusualFile("it cannot be mapped");
        }
    }

    /** Gives whether the work on such files went through; if not, what it did is worthless and it must be done another way. */
    public static boolean attempt(Runnable work) {
        try {
            work.run();
            return true;
        } catch (UnusualFile | ZstdException | IndexOutOfBoundsException e) {
            LOG.debug("reading another way: {}", e.getMessage());
            return false;
        }
    }

    public int rowGroups() {
        return footer.metadata().getRow_groupsSize();
    }

    public int rows(int group) {
        return (int) footer.metadata().getRow_groups().get(group).getNum_rows();
    }

    public long unpackedBytes(int group) {
        return footer.metadata().getRow_groups().get(group).getTotal_byte_size();
    }

    public void load(int group, int column, Chunk into, Unpacker unpacker) {
        try {
            into.load(
                    bytes.duplicate(),
                    unpacker.zstd,
                    columns.get(column).element(),
                    columns.get(column).chunks().get(group));
        } catch (IOException | IllegalArgumentException e) {
            throw new UnusualFile("a page's header");
        }
    }
}
