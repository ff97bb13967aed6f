package subak.extract.read;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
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
                "\r",
                "\"");
        Random random = new Random(delimiter);
        Edges edges = new Edges(delimiter);
        for (int round = 0; round < 3000; round++) {
            String text = random.ints(1 + random.nextInt(90), 0, pieces.size() - random.nextInt(8))
                    .mapToObj(pieces::get)
                    .collect(joining());
            // What lies past a block's end is another block's.
            char[] block = (text + "\n,x").toCharArray();

            boolean found = edges.find(block, text.length(), true);

            assertThat(found)
                    .isEqualTo(!Pattern.compile("\"|\r(?!\n|\\z)").matcher(text).find());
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
