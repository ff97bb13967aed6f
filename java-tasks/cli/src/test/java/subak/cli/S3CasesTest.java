package subak.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import subak.cli.lake.Seaweed;

/** Runs a seeded sample of the cases on a lake on S3, or with {@code -Ds3cases=all} every one. */
@Tag("s3")
class S3CasesTest {
    private static final int SAMPLE = 6;

    @TestFactory
    Stream<DynamicTest> cases(@TempDir Path folder) {
        List<CaseFile.Case> cases = new ArrayList<>(CaseFile.all());
        Collections.shuffle(cases, new Random(1));
        return cases.stream()
                .limit("all".equals(System.getProperty("s3cases")) ? cases.size() : SAMPLE)
                .map(one -> DynamicTest.dynamicTest(
                        one.name(),
                        () -> new CaseRunner(Seaweed.host(new TestProject(Files.createTempDirectory(folder, "case"))))
                                .run(one)));
    }
}
