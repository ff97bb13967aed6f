package subak.extract.read;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import subak.core.project.Format;

class PlainRowsTest {
    @ParameterizedTest
    @ValueSource(strings = {",", "\t", "|", "§", Format.WHITESPACE})
    void givesTheRowsThatTheFullParserDoes(String delimiter) {
        List<String> pieces =
                List.of(",", "\t", "|", "§", " ", "\u00a0", "\n", "\r", "\r\n", "a", "é1", "#", "\\", "\0");
        Random random = new Random(delimiter.hashCode());
        for (int round = 0; round < 3000; round++) {
            String text = random.ints(random.nextInt(30), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());

            assertThat(rows(text, Blocks.Quotes.NONE, delimiter))
                    .as(text.chars().boxed().toList().toString())
                    .isEqualTo(rows(text, Blocks.Quotes.TIGHT, delimiter));
        }
    }

    private static List<String> rows(String text, Blocks.Quotes quotes, String delimiter) {
        // What lies past a block's end is another block's.
        Input.Part part =
                CsvRows.of(new Blocks.Block((text + "\n,x").toCharArray(), text.length(), 7, quotes), delimiter);
        List<String> rows = new ArrayList<>();
        for (Cells cells = new Cells(); part.next(cells); ) {
            if (cells.filledWidth() > 0) {
                rows.add(cells.line() + ": " + cells.texts());
            }
        }
        return rows;
    }
}
