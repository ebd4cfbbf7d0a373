package dev.replicheck.specs.zoo.deep;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Host;
import dev.replicheck.specs.zoo.ZooBug;
import dev.replicheck.testkit.Faults;
import dev.replicheck.testkit.Replay;
import dev.replicheck.testkit.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Has no cluster, so only its moments show progress. Needs a login of six right commands, and then a crash in an upload. */
final class EarlyListing implements ZooBug {
    private static final List<String> PROTOCOL = List.of("hello", "version", "token", "realm", "hero", "upload");
    private static final List<String> COMMANDS =
            List.of("ping", "hero", "quit", "token", "upload", "hello", "help", "realm", "version", "who");
    private static final Duration UPLOAD = ofMillis(200);

    /** What outlives a crash of the server. */
    private static final class Disk {
        boolean listed;
        boolean written;
    }

    private static final class Server {
        private final Simulation sim;
        private final Host host;
        private final Disk disk;
        private final boolean fixed;
        private int stage;

        Server(Simulation sim, Host host, Disk disk, boolean fixed) {
            this.sim = sim;
            this.host = host;
            this.disk = disk;
            this.fixed = fixed;
        }

        void hear(String command) {
            if (!command.equals(PROTOCOL.get(stage))) {
                stage = 0;
                return;
            }
            sim.moment("accepted " + command, host.name());
            stage = (stage + 1) % PROTOCOL.size();
            if (stage == 0) {
                // The mistake: the file is listed before it is written.
                disk.listed |= !fixed;
                host.schedule(UPLOAD, () -> {
                    disk.written = true;
                    disk.listed = true;
                });
            }
        }
    }

    @Override
    public String id() {
        return "Z24";
    }

    @Override
    public String mistake() {
        return "an upload is listed before it is written";
    }

    @Override
    public void spec(Simulation sim, boolean fixed) {
        Disk disk = new Disk();
        List<Server> boots = new ArrayList<>();
        Host host = sim.host("server");
        host.start(it -> boots.add(new Server(sim, it, disk, fixed)));

        sim.eventually("what is listed is there", () -> assertThat(disk.written).isEqualTo(disk.listed));
        sim.explore()
                .action(
                        "send",
                        () -> COMMANDS,
                        command -> host.run(() -> boots.get(boots.size() - 1).hear(command)))
                .when(host::isUp)
                .faults(Faults.crashes())
                .runFor(ofSeconds(10));
    }

    @Override
    public void shortestPlan(Replay plan) {
        PROTOCOL.forEach(command -> plan.at("0s").step("send", command));
        plan.at("100ms").step("crash", "server", "1s");
    }
}
