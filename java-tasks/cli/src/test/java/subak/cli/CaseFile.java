package subak.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import subak.core.Io;

/** A file of behaviour cases, as {@code tests/cases/README.md} describes it. */
final class CaseFile {
    /** A line that starts at the margin, and the indented lines below it. */
    record Step(String place, String verb, String rest, List<String> body) {}

    record Case(String name, List<Step> steps) {}

    private CaseFile() {}

    /** The cases of every file whose name and case name together hold the text in the property {@code cases}. */
    static List<Case> all() {
        try (Stream<Path> files = Files.list(TestProject.repository("tests/cases"))) {
            List<Case> cases = files.filter(file -> file.toString().endsWith(".case"))
                    .sorted()
                    .flatMap(file -> read(file).stream())
                    .filter(one -> one.name().contains(System.getProperty("cases", "")))
                    .toList();
            assertThat(cases).isNotEmpty();
            return cases;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Case> read(Path file) {
        List<Step> common = new ArrayList<>();
        List<Step> steps = common;
        List<Case> cases = new ArrayList<>();
        int number = 0;
        for (String line : Io.get(() -> Files.readAllLines(file))) {
            number++;
            if (line.startsWith("  ")) {
                steps.get(steps.size() - 1).body().add(line.substring(2));
            } else if (line.startsWith("case ")) {
                steps = new ArrayList<>(common);
                cases.add(new Case(file.getFileName() + ": " + line.substring("case ".length()), steps));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                String[] words = (line + " ").split(" ", 2);
                steps.add(new Step(file.getFileName() + ":" + number, words[0], words[1].strip(), new ArrayList<>()));
            }
        }
        return cases;
    }
}
