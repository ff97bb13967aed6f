package subak.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arrows point one way: cli to tasks to engine to core. */
class ModulesTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("subak");

    @ParameterizedTest
    @CsvSource({
        "core, core",
        "s3, core s3",
        "engine, core engine",
        "extract, core engine extract",
        "merge, core engine merge",
        "compute, core engine compute",
        "validate, core engine validate",
        "publish, core publish"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        noClasses()
                .that()
                .resideInAPackage("subak." + module + "..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("subak\\.(?!(" + allowed.replace(' ', '|') + ")\\.).*")
                .check(CLASSES);
    }

    @Test
    void publishingNeedsNoDuckDb() {
        noClasses()
                .that()
                .resideInAnyPackage("subak.core..", "subak.publish..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.duckdb..")
                .check(CLASSES);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("subak.(**)").should().beFreeOfCycles().check(CLASSES);
    }
}
