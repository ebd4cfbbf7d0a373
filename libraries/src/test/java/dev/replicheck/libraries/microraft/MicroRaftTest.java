package dev.replicheck.libraries.microraft;

import static dev.replicheck.testkit.Faults.holds;
import static dev.replicheck.testkit.Faults.partitions;
import static dev.replicheck.testkit.Faults.pauses;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Links;
import dev.replicheck.simnet.Program;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MicroRaftTest {
    @SimTest(seeds = 5)
    void aMemberThatFellBehindCatchesUp(Simulation sim) {
        sim.links(Links.lan().withLoss(0.1));
        List<Program> members = Stream.of("a", "b", "c")
                .map(name -> sim.host(name).launch(Member.class, name, "a", "b", "c"))
                .toList();
        members.forEach(member -> member.awaitOutput("at entry", ofSeconds(30)));

        sim.explore().faults(partitions(), holds(), pauses()).runFor(ofSeconds(6));
        members.forEach(member -> member.awaitOutput("wrote its last", ofSeconds(10)));

        sim.eventually("a, b and c reach the same entry", ofMinutes(1), () -> {
            List<String> positions =
                    members.stream().map(MicroRaftTest::position).toList();
            assertThat(positions).containsOnly(positions.get(0));
        });
    }

    private static String position(Program member) {
        String output = member.output();
        int start = output.lastIndexOf("at entry");
        return output.substring(start, output.indexOf('\n', start));
    }
}
