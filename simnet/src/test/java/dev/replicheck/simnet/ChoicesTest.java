package dev.replicheck.simnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.ChoiceStream;
import dev.replicheck.simnet.internal.choice.NoiseWindow;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.simnet.internal.choice.SeededRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChoicesTest {
    /** The first draw of the stream "x" in each of three windows, after {@code extra} more draws in the first. */
    private static List<Long> draws(World world, int extra) {
        ChoiceStream stream = world.choices().stream("x");
        List<Long> draws = new ArrayList<>();
        for (int window = 0; window < 3; window++) {
            world.runUntil(window * NoiseWindow.NANOS);
            draws.add(stream.below(1_000_000));
            for (int i = 0; window == 0 && i < extra; i++) {
                stream.fraction();
                world.choices().stream("y").fraction();
            }
        }
        return draws;
    }

    private static World world(Overrides overrides) {
        return new World(42, overrides, false);
    }

    @Test
    void drawsElsewhereLeaveAWindowAlone() {
        assertThat(draws(world(Overrides.NONE), 5))
                .isEqualTo(draws(world(Overrides.NONE), 0))
                .doesNotHaveDuplicates();
    }

    @Test
    void anEarlierDrawInTheSameWindowLeavesALaterOneAlone() {
        World busy = world(Overrides.NONE);
        World idle = world(Overrides.NONE);
        busy.choices().stream("x").fraction();
        List.of(busy, idle).forEach(world -> world.runUntil(NoiseWindow.NANOS / 10));
        assertThat(busy.choices().stream("x").fraction())
                .isEqualTo(idle.choices().stream("x").fraction());
    }

    @Test
    void overridesKeepExactlyWhatTheyName() {
        List<Long> noisy = draws(world(Overrides.NONE), 0);
        NoiseWindow second = new NoiseWindow("x", 1);
        assertThat(draws(world(Overrides.keepingOnly(List.of(second))), 0)).containsExactly(0L, noisy.get(1), 0L);
        assertThat(draws(world(Overrides.keepingOnly(List.of(new NoiseWindow("y", 1)))), 0))
                .containsOnly(0L);
        assertThat(draws(world(Overrides.CALM), 0)).containsOnly(0L);
    }

    @Test
    void onlyWindowsThatWereNotCalmAreListed() {
        World world = world(Overrides.keepingOnly(
                List.of(new NoiseWindow("x", 0), new NoiseWindow("x", 2), new NoiseWindow("quiet", 0))));
        world.choices().stream("quiet").chance(1e-12);
        draws(world, 0);
        assertThat(world.choices().noisyWindows()).containsExactly(new NoiseWindow("x", 0), new NoiseWindow("x", 2));
    }

    @Test
    void theGeneratorIsSplitMix64() {
        // The JDK's SplittableRandom is the reference implementation.
        RandomGenerator reference = new SplittableRandom(99);
        RandomGenerator ours = new SeededRandom(99);
        assertThat(ours.longs(10).toArray()).isEqualTo(reference.longs(10).toArray());
    }

    @Test
    void boundedDrawsCoverTheirRangeAndNoMore() {
        RandomGenerator random = new SeededRandom(1);
        assertThat(IntStream.range(0, 200).map(i -> random.nextInt(-2, 3))).containsOnly(-2, -1, 0, 1, 2);
        assertThat(random.nextLong(Long.MIN_VALUE, Long.MAX_VALUE)).isLessThan(Long.MAX_VALUE);
        assertThat(random.nextInt(1)).isZero();
        assertThatThrownBy(() -> random.nextInt(0)).isInstanceOf(IllegalArgumentException.class);
    }
}
