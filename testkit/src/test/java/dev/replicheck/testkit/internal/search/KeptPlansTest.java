package dev.replicheck.testkit.internal.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlanFile;
import dev.replicheck.testkit.internal.report.TestId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeptPlansTest {
    private static final TestId TEST = new TestId(String.class, "length");

    @TempDir
    Path root;

    @Test
    void aTestGetsItsOwnPlansAndNotThoseOfItsNeighbours() throws IOException {
        Path own = keep("java.lang.String#length");
        keep("java.lang.String#isEmpty");
        keep("java.lang.StringBuilder#length");

        assertThat(KeptPlans.in(root, TEST)).containsExactly(own);
    }

    @ParameterizedTest
    @ValueSource(strings = {"java.lang.String#size", "old.String#length"})
    void aPlanThatARenameLeftBehindIsRefused(String formerName) throws IOException {
        Path orphan = keep(formerName);

        assertThatThrownBy(() -> KeptPlans.in(root, TEST))
                .hasMessageStartingWith("No test runs " + orphan + ", since there is no " + formerName)
                .hasMessageContaining(root.resolve("java.lang.String/length").toString());
    }

    private Path keep(String test) throws IOException {
        Path folder = Files.createDirectories(root.resolve(test.replace('#', '/')));
        return Files.writeString(folder.resolve("plan.json"), new PlanFile(test, "", Plan.of(1)).toJson());
    }
}
