package subak.cli.pull;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import subak.cli.TestProject;
import subak.core.store.Store;

/** Looks for a credential where none may be. */
final class Leaks {
    private Leaks() {}

    static void assertNone(TestProject project, String secret, TestProject.Outcome... outcomes) {
        Stream.of(outcomes).forEach(outcome -> assertThat(outcome.said()).doesNotContain(secret));
        try (Store store = project.store()) {
            assertThat(store.list("_subak"))
                    .isNotEmpty()
                    .allSatisfy(entry -> assertThat(
                                    new String(store.read(entry.path()).orElseThrow(), StandardCharsets.ISO_8859_1))
                            .doesNotContain(secret));
        }
    }
}
