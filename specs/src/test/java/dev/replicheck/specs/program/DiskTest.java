package dev.replicheck.specs.program;

import static dev.replicheck.specs.FailingSpec.failureOf;
import static dev.replicheck.testkit.Faults.crashes;
import static dev.replicheck.testkit.Faults.fullDisks;
import static dev.replicheck.testkit.Faults.slowDisks;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskTest {
    @TempDir
    Path output;

    @Tag("J13")
    @SimTest(seeds = 2)
    void aProgramReadsAndWritesItsHostsDisk(Simulation sim) throws IOException {
        Host host = sim.host("server");
        Files.writeString(host.disk().path("name.txt"), "Ada");

        host.launch(() -> Files.writeString(Path.of("greeting.txt"), "Hello, " + Files.readString(Path.of("name.txt"))))
                .awaitExit(ofSeconds(1));

        assertThat(Files.readString(host.disk().path("greeting.txt"))).isEqualTo("Hello, Ada");
        assertThat(sim.host("other").disk().path("greeting.txt")).doesNotExist();
        assertThat(Path.of("greeting.txt")).doesNotExist();
    }

    @Tag("J14")
    @Tag("J15")
    @Tag("slow")
    @SimTest(seeds = 25)
    void aLogThatIsForcedSurvivesEveryFault(Simulation sim) throws IOException {
        Host bank = sim.host("bank");
        Program ledger = bank.launch(Ledger.class);

        sim.explore().faults(crashes(), fullDisks(), slowDisks()).runFor(ofSeconds(10));

        assertThat(ledger.awaitExit(ofMinutes(1))).isZero();
        assertThat(ledger.output().lines().filter(it -> it.startsWith("paid"))).doesNotHaveDuplicates();
        assertThat(Files.readAllLines(bank.disk().path("payments.log"))).hasSize(30);
        sim.sometimes("a write finds no space", ledger.output().contains("No space left on device"));
    }

    @Tag("J14")
    @Tag("slow")
    @Test
    void aLogThatIsNotForcedIsCaughtAndShrunkToOneCrash() {
        assertThat(failureOf(output, Mistakes.class, "nothingIsPaidTwice"))
                .hasMessageContaining(" to 1, with noise only on the unforced ")
                .hasMessageContaining("crash bank")
                .hasMessageFindingMatch("bank: the crash (loses|undoes|leaves) .*/app/payments.log");
    }

    @Tag("J13")
    @Tag("slow")
    @Test
    void aReportSaysWhenAProgramLooksForARealFile() {
        assertThat(failureOf(output, Mistakes.class, "realFile"))
                .hasMessageContaining("pom.xml is on the real disk, but not on this host's");
    }

    static class Mistakes {
        // docs:begin programs-log
        @SimTest
        void nothingIsPaidTwice(Simulation sim) {
            Program ledger = sim.host("bank").launch(Ledger.class, "--no-force");

            sim.explore().faults(crashes(), fullDisks(), slowDisks()).runFor(ofSeconds(10));

            assertThat(ledger.awaitExit(ofMinutes(1))).isZero();
            assertThat(ledger.output().lines().filter(it -> it.startsWith("paid")))
                    .doesNotHaveDuplicates();
        }
        // docs:end programs-log

        @SimTest
        void realFile(Simulation sim) {
            sim.host("server").launch(() -> Files.readString(Path.of("pom.xml")));
        }
    }
}
