package dev.replicheck.specs.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Admission;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.Login;
import dev.replicheck.runtime.LoginCheck;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.specs.FailingSpec;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("S1")
class LoginTest {
    private static final Player ANN = Player.named("ann").credentials("ann's ticket");

    private final Map<String, String> owners = new HashMap<>(Map.of("ann's ticket", "ann"));

    private CompletionStage<Admission> checkTicket(Login login) {
        boolean isHers = login.player().equals(owners.get(login.credentials()));
        return completedFuture(isHers ? Admission.admit() : Admission.refuse("That ticket is not yours"));
    }

    private static Cluster start(Simulation sim, LoginCheck check) {
        return Cluster.of(Purse.GAME.toBuilder().login(check).build()).start(sim);
    }

    @SimTest(seeds = 2)
    @Tag("sockets")
    void onlyTheRightCredentialsGetIn(Simulation sim) {
        Game game = Purse.GAME.toBuilder().login(this::checkTicket).build();
        Cluster cluster = Cluster.of(game).start(sim);

        Client ann = cluster.join(Player.named("ann").credentials("ann's ticket"));
        Client bob = cluster.join(Player.named("bob").credentials("ann's ticket"));
        cluster.settle();

        assertThat(ann.isConnected()).isTrue();
        assertThat(bob.refusal()).contains("That ticket is not yours");
        assertThat(cluster.worker(1).node().players()).containsExactly("ann");
    }

    @SimTest(seeds = 2)
    void nothingIsSentAndNoWorkerHearsOfThePlayerUntilTheCheckAnswers(Simulation sim) {
        CompletableFuture<Admission> answer = new CompletableFuture<>();
        Cluster cluster = start(sim, login -> answer);
        Replicas<Purse> purse = cluster.spawn(Spawn.of("purse", Purse.class).owner("ann"));
        Wiretap wire = cluster.tap();

        Client ann = cluster.join(ANN);
        sim.runFor(ofSeconds(8));
        assertThat(wire.to(ann).messages()).isEmpty();
        assertThat(cluster.worker(1).node().players()).isEmpty();

        answer.complete(Admission.admit());
        cluster.settle();
        assertThat(purse.isOn(ann)).isTrue();
    }

    @SimTest(seeds = 2)
    void aTokenGetsRoundNeitherABanNorTheCheckOfAName(Simulation sim) {
        Cluster cluster = start(sim, this::checkTicket);
        Client ann = cluster.join(ANN);
        cluster.settle();

        Client thief = cluster.join(Player.named("ann").device("thief").tokenOf(ann));
        cluster.settle();
        assertThat(thief.refusal()).contains("That ticket is not yours");
        assertThat(ann.isConnected()).isTrue();

        owners.clear();
        ann.reconnect();
        cluster.settle();
        assertThat(ann.refusal()).contains("That ticket is not yours");
    }

    @SimTest(seeds = 1)
    @Tag("S9")
    void aFloodOfLoginsThatFailDoesNotFloodTheLog(Simulation sim) {
        List<Login> asked = new ArrayList<>();
        Cluster cluster = start(sim, login -> {
            asked.add(login);
            return CompletableFuture.failedFuture(new IOException("No such account"));
        });

        for (int i = 0; i < 100; i++) {
            cluster.join("guesser-" + i);
        }
        sim.runFor(ofSeconds(1));

        assertThat(asked).hasSizeGreaterThan(350);
        assertThat(sim.warnings()).hasSizeBetween(200, 310);
        cluster.clients().forEach(Client::leave);
    }

    @SimTest(seeds = 2)
    void aCheckThatHangsFailsOrThrowsAdmitsNobodyAndIsAskedAgain(Simulation sim) {
        sim.ignore(Invariant.NO_ESCAPED_EXCEPTIONS);
        CompletableFuture<Admission> late = new CompletableFuture<>();
        List<Login> asked = new ArrayList<>();
        Cluster cluster = start(sim, login -> {
            asked.add(login);
            return switch (asked.size()) {
                case 1 -> late;
                case 2 -> CompletableFuture.failedFuture(new IOException("No record of " + login.credentials()));
                case 3 -> throw new IllegalStateException("Cannot parse " + login.credentials());
                case 4 -> completedFuture(null);
                case 5 -> null;
                default -> checkTicket(login);
            };
        });

        Client ann = cluster.join(ANN);
        sim.runUntil("the first try is over", () -> ann.refusal().isPresent());
        assertThat(ann.refusal()).contains("The login check did not answer in time");
        late.complete(Admission.admit());
        sim.runUntil("ann is in", ann::isConnected);

        assertThat(asked).hasSize(6);
        assertThat(sim.warnings() + " " + asked).contains("login of ann").doesNotContain("ticket");
    }

    @SimTest(seeds = 2)
    void aClientThatIsToTryLaterFetchesItsCredentialsAgain(Simulation sim) {
        AtomicInteger issued = new AtomicInteger();
        Cluster cluster = start(
                sim,
                login -> completedFuture(
                        login.credentials().equals("3") ? Admission.admit() : Admission.tryLater("Expired")));

        Client ann = cluster.join(Player.named("ann").credentials(() -> "" + issued.incrementAndGet()));
        cluster.settle();

        assertThat(ann.isConnected()).isTrue();
        assertThat(issued).hasValue(3);
    }

    @Test
    @Tag("slow")
    void credentialsAreInNoReportOrTimeline(@TempDir Path output) throws IOException {
        Throwable failure = FailingSpec.failureOf(output, Failing.class, "afterTwoLogins");

        StringBuilder written = new StringBuilder(failure.getMessage());
        try (Stream<Path> files = Files.walk(output)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                written.append(Files.readString(file, ISO_8859_1));
            }
        }
        assertThat(written)
                .contains("ClientHello")
                .doesNotContain("hunter2", HexFormat.of().formatHex("hunter2".getBytes(ISO_8859_1)));
    }

    /** Its runs differ in a hello, which makes the report show that hello as fully as it shows any message. */
    static class Failing {
        private static final AtomicInteger RUNS = new AtomicInteger();

        @SimTest(seeds = 1)
        void afterTwoLogins(Simulation sim) {
            Cluster cluster = start(sim, login -> completedFuture(Admission.admit()));
            sim.hashPayloads();
            cluster.join(Player.named("ann").credentials("hunter2" + RUNS.incrementAndGet()));
            cluster.join(Player.named("old").credentials("hunter2").protocol(19));
            cluster.settle();
            assertThat(cluster.clients()).allMatch(Client::isConnected);
        }
    }
}
