package subak.extract.read;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainRowsTest {
    @ParameterizedTest
    @ValueSource(chars = {',', '\t', '|', ' '})
    void givesTheRowsThatTheFullParserDoes(char delimiter) {
        List<String> pieces = List.of(
                ",",
                "\t",
                "|",
                " ",
                "\u00a0",
                "\n",
                "\r\n",
                "a",
                "é1",
                "\u010a\u012c",
                "\u008a",
                "#",
                "\\",
                "\0",
                "\"a\"",
                "\"\"",
                "\r",
                "\"");
        Random random = new Random(delimiter);
        Edges edges = new Edges(delimiter);
        for (int round = 0; round < 3000; round++) {
            int kinds = pieces.size() - random.nextInt(10);
            Supplier<String> some = () -> random.ints(random.nextInt(3), 0, kinds)
                    .mapToObj(pieces::get)
                    .collect(joining());
            boolean quoting = random.nextBoolean();
            String text = Stream.generate(() -> quoting ? "\"" + some.get() + "\"" : some.get())
                    .limit(2 + random.nextInt(quoting ? 4 : 40))
                    .collect(joining(random.nextBoolean() ? "" + delimiter : "\r\n"));
            // What lies past a block's end is another block's.
            char[] block = (text + "\n,x").toCharArray();

            boolean found = edges.find(block, text.length(), true);

            assertThat(found)
                    .isEqualTo(Stream.of(text.split("\r?\n|\r\\z|" + Pattern.quote("" + delimiter)))
                            .allMatch(value -> value.matches("(\"?)[^\"\r]*\\1")));
            if (found) {
                assertThat(rows(new Blocks.Block(block, text.length(), 7, false, edges), delimiter))
                        .as(text.chars().boxed().toList().toString())
                        .isEqualTo(rows(new Blocks.Block(block, text.length(), 7, false, null), delimiter));
            }
        }
    }

    @Test
    void leavesAnUnfinishedRowToTheNextBlock() {
        Edges edges = new Edges(',');

        assertThat(edges.find("a,b\r\nc,d\r".toCharArray(), 9, false)).isTrue();
        assertThat(edges.lines()).isOne();
        assertThat(edges.at(edges.count() - 1)).isEqualTo(4);
        assertThat(edges.find("a,b".toCharArray(), 3, false)).isFalse();
    }

    private static List<String> rows(Blocks.Block block, char delimiter) {
        Input.Part part = CsvRows.of(block, String.valueOf(delimiter));
        List<String> rows = new ArrayList<>();
        for (Cells cells = new Cells(); part.next(cells); ) {
            if (cells.filledWidth() > 0) {
                rows.add(cells.line() + ": " + cells.texts());
            }
        }
        return rows;
    }
}
