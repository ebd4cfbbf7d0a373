package dev.replicheck.specs.program;

import static dev.replicheck.specs.FailingSpec.failureOf;
import static dev.replicheck.testkit.Faults.crashes;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.history.Effect;
import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.history.Operation;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportingTest {
    @TempDir
    Path output;

    enum Coin {
        PENNY
    }

    record Deposit(List<Coin> coins) {}

    record Balance(int pennies) {}

    /** Keeps its balance in memory only. */
    static final class Saver {
        public static void main(String[] args) throws InterruptedException {
            int pennies = 0;
            for (int i = 0; i < 5; i++) {
                Thread.sleep(1_000);
                // docs:begin programs-report
                Simulation sim = Simulation.current();
                Operation deposit = sim.history("savings").call("saver", new Deposit(List.of(Coin.PENNY)));
                deposit.answered(new Balance(++pennies));
                sim.moment("deposit", "saver");
                sim.sometimes("the savings grow", pennies > 1);
                // docs:end programs-report
            }
        }
    }

    private static Program launchSaver(Simulation sim) {
        sim.history("savings", Model.<Integer, Deposit>of(0, (held, deposit) -> {
            int now = held + (deposit.coins().get(0) == Coin.PENNY ? 1 : 0);
            return new Effect<>(now, new Balance(now));
        }));
        return sim.host("saver").launch(Saver.class);
    }

    @Tag("J16")
    @SimTest(seeds = 2)
    void aProgramRecordsItsOwnTypesForTheTestsModel(Simulation sim) {
        assertThat(launchSaver(sim).awaitExit(ofMinutes(1))).isZero();
        assertThatThrownBy(Simulation::current).hasMessageContaining("is for a program");
    }

    @Tag("J16")
    @Tag("slow")
    @Test
    void aFaultIsAimedAtAProgramsMomentAndItsHistoryIsChecked() {
        assertThat(failureOf(output, Mistakes.class, "crashAtADeposit"))
                .hasMessageContaining("history \"savings\"")
                .hasMessageContaining("Balance[pennies=1]");
    }

    @Tag("J16")
    @Tag("slow")
    @Test
    void aLineOfOutputCanBeAMoment() {
        assertThat(failureOf(output, Mistakes.class, "crashAtALine")).hasMessageContaining("[at paid 17 of bank]");
    }

    @Tag("J16")
    @Tag("slow")
    @Test
    void aProgramCannotHandTheSimulationCodeToRun() {
        assertThat(failureOf(output, Mistakes.class, "checkInAProgram"))
                .hasMessageContaining("A program cannot call always");
    }

    static class Mistakes {
        @SimTest
        void crashAtADeposit(Simulation sim) {
            launchSaver(sim);
            sim.explore().faults(crashes().aimedAt("deposit")).runFor(ofSeconds(10));
            sim.runFor(ofSeconds(30));
        }

        @SimTest
        void crashAtALine(Simulation sim) {
            Program ledger = sim.host("bank").launch(Ledger.class, "--no-force").momentAt("paid 17");
            sim.sweep(crashes().aimedAt("paid 17"));
            sim.runFor(ofMinutes(1));
            assertThat(ledger.output()).containsOnlyOnce("paid 17");
        }

        @SimTest
        void checkInAProgram(Simulation sim) {
            sim.host("server").launch(() -> sim.always("all is well", () -> true));
        }
    }
}
