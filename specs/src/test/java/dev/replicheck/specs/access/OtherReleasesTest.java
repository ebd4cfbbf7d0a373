package dev.replicheck.specs.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.RawConnection;
import dev.replicheck.testkit.cluster.Server;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** The frames are those that Replicheck 0.1.0 sends. */
@Tag("S11")
class OtherReleasesTest {
    private static final String CLIENT_HELLO =
            "4b00000003150000000600616c696365080706050403020118171615141312110100000000000000"
                    + "020000000000000003000000000000000104004261670100000002000000010500000000010000";
    private static final String SERVER_HELLO =
            "4700000002150000000201020900776f726b65722d3101030000000400000000000000050000000000"
                    + "000006000000000000000500686f7374581b00000104004261670100000002000000";

    @SimTest(seeds = 1)
    @Tag("sockets")
    void aNodeOfAnotherReleaseIsToldSo(Simulation sim) {
        Cluster cluster = Cluster.of(Purse.GAME).start(sim);

        for (Server server : List.of(cluster.gateway(1), cluster.coordinator(), cluster.worker(1))) {
            RawConnection old = server.connectRaw();
            old.send(HexFormat.of().parseHex(server == cluster.gateway(1) ? CLIENT_HELLO : SERVER_HELLO));
            sim.runUntil("it is turned away", old::isClosed);

            assertThat(new String(old.received(), ISO_8859_1)).contains("different releases", "dialled runs 0.1.0");
            assertThat(sim.warnings()).last().asString().contains(server.name(), "different releases");
        }
    }
}
