package dev.replicheck.simnet;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.internal.trace.TraceEvent;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DatagramFaultsTest extends TwoHosts {
    @BeforeEach
    void bind() {
        bindDatagrams();
    }

    private List<Integer> sendNumbers(LinkProfile profile, int count) {
        ab.profile(profile);
        for (int i = 0; i < count; i++) {
            sendDatagram(Integer.toString(i));
            run(ofMillis(10));
        }
        run(ofSeconds(2));
        return server.reads.stream().map(Integer::valueOf).toList();
    }

    @Test
    void lossIsAsFrequentAsTheProfileSays() {
        assertThat(sendNumbers(Links.perfect().withLoss(0.2), 2_000)).isSorted().hasSizeBetween(1_540, 1_660);
        assertThat(losses()).hasSize(2_000 - server.reads.size()).containsOnly("packet loss");
    }

    @Test
    void aBurstLosesEverythingForAWhile() {
        List<Integer> arrived = sendNumbers(Links.perfect().withBursts(ofSeconds(2), ofMillis(100)), 20_000);
        List<Integer> gaps = IntStream.range(1, arrived.size())
                .mapToObj(i -> arrived.get(i) - arrived.get(i - 1) - 1)
                .filter(gap -> gap > 0)
                .toList();
        assertThat(gaps).hasSizeBetween(70, 130);
        assertThat(gaps.stream().mapToInt(gap -> gap).average().orElseThrow()).isBetween(9.0, 12.0);
    }

    @Test
    void jitterReordersAndDuplicationRepeats() {
        LinkProfile profile = Links.perfect().withLatency(Latency.between(ofMillis(1), ofMillis(50)));
        List<Integer> arrived = sendNumbers(profile.withDuplication(0.1), 1_000);
        assertThat(new TreeSet<>(arrived)).hasSize(1_000);
        assertThat(arrived)
                .hasSizeBetween(1_070, 1_130)
                .isNotEqualTo(arrived.stream().sorted().toList());
    }

    @Test
    void aFewPacketsFallInTheTail() {
        sendNumbers(Links.perfect().withLatency(Latency.fixed(ofMillis(5)).withTail(0.1, ofMillis(400))), 1_000);
        List<Long> latencies = traced(TraceEvent.Delivered.class).stream()
                .map(it -> it.time() - (it.message() - 1) * 10 * MS)
                .toList();
        assertThat(latencies).allSatisfy(it -> assertThat(it).isBetween(5 * MS, 405 * MS));
        assertThat(latencies).filteredOn(it -> it > 5 * MS).hasSizeBetween(70, 130);
    }

    @Test
    void theTraceSaysWhyEachDatagramDied() {
        ab.profile(Links.perfect().withMtu(4));
        sendDatagram("large");
        sendDatagram("cut");
        ab.partition();
        run(ofMillis(1));
        ab.heal();
        b.crash();
        sendDatagram("down");
        run(ofMillis(1));
        assertThat(losses()).containsExactly("larger than the MTU of 4", "partition", "the receiver is down");
    }

    @Test
    void heldDatagramsArriveInOrder() {
        ab.hold();
        assertThat(sendNumbers(Links.perfect(), 5)).isEmpty();
        ab.release();
        run(ofMillis(1));
        assertThat(server.reads).containsExactly("0", "1", "2", "3", "4");
    }

    @Test
    void aPausedHostKeepsOnlyWhatItsBufferHolds() {
        b.pause();
        for (int i = 0; i < 300; i++) {
            sendDatagram("x".repeat(1_024));
        }
        run(ofMillis(1));
        b.resume();
        run(ofMillis(1));
        assertThat(server.reads).hasSize(92);
    }

    @Test
    void aLinksOwnProfileBeatsAHostsWhichBeatsTheDefault() {
        world.network().defaultProfile(Links.lan());
        world.network().profile(a, Links.mobile());
        ba.profile(Links.wifi());
        assertThat(ab.profile()).isEqualTo(Links.mobile());
        assertThat(ba.profile()).isEqualTo(Links.wifi());
        assertThat(world.network().link(b, world.host("c")).profile()).isEqualTo(Links.lan());
    }
}
