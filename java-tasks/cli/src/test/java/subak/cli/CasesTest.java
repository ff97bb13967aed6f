package subak.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs every case under {@code tests/cases} on a lake in a folder. */
class CasesTest {
    @TestFactory
    Stream<DynamicTest> cases(@TempDir Path folder) {
        return CaseFile.all().stream()
                .map(one -> DynamicTest.dynamicTest(
                        one.name(),
                        () -> new CaseRunner(new TestProject(Files.createTempDirectory(folder, "case"))).run(one)));
    }
}
