package dev.replicheck.testkit.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.internal.run.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.BeforeEach;

class ContentsTest {
    private Subject subject;

    @BeforeEach
    void watchAnEntity(Simulation sim) {
        subject = new Ledger(Run.of(sim), Map.of()).subject("chest", new Layout() {});
    }

    @SimTest(seeds = 3)
    void statesThatShareTheirKeysEachHoldWhatAMapWouldWhileKeysComeAndGo(Simulation sim) {
        RandomGenerator random = sim.random("steps");
        List<Contents> states = List.of(new Contents(subject), new Contents(subject));
        List<Map<Object, Object>> models = List.of(new HashMap<>(), new HashMap<>());

        for (int newest = 0; newest < 2_000; newest++) {
            for (int i = 0; i < states.size(); i++) {
                int value = random.nextInt(2);
                int key = newest - random.nextInt(5);
                assertThat(states.get(i).setOrShare(key, value).from())
                        .isEqualTo(models.get(i).put(key, value));
                assertThat(states.get(i).set(newest - 5, null).from())
                        .isEqualTo(models.get(i).remove(newest - 5));
                assertThat(new HashMap<>(states.get(i))).isEqualTo(models.get(i));
            }
            if (states.get(0).isPlainlyEqualTo(states.get(1))) {
                assertThat(models.get(0)).isEqualTo(models.get(1));
            }
            assertThat(subject.keys().count()).isLessThan(100);
        }
    }

    @SimTest(seeds = 1)
    void aStateWithOneMoreKeyIsNotEqualEitherWayRound() {
        Contents fewer = new Contents(subject);
        fewer.set("ore", new byte[] {1});
        Contents more = new Contents(subject);
        more.set("ore", new byte[] {1});
        assertThat(fewer.isPlainlyEqualTo(more)).isTrue();

        more.set("tin", new byte[] {2});

        assertThat(fewer.isPlainlyEqualTo(more)).isFalse();
        assertThat(more.isPlainlyEqualTo(fewer)).isFalse();
    }
}
