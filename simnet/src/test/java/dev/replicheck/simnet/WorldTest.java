package dev.replicheck.simnet;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.simnet.internal.scheduler.Runaway;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class WorldTest extends TwoHosts {
    private final List<String> ran = new ArrayList<>();

    @Test
    void timeMovesToEachEventAndThenToTheDeadline() {
        a.schedule(ofMillis(5), () -> ran.add("at " + world.now() / MS));
        a.schedule(ofMillis(11), () -> ran.add("too late"));
        run(ofMillis(10));
        assertThat(ran).containsExactly("at 5");
        assertThat(world.now()).isEqualTo(10 * MS);
    }

    @Property(seed = "1", tries = 100)
    void timersFireByTimeThenInOrderAndNeverOnceCancelled(
            @ForAll @Size(max = 600) List<@IntRange(max = 40) Integer> delays) {
        World fresh = new World(delays.size(), Overrides.NONE, false);
        List<Integer> fired = new ArrayList<>();
        for (int i = 0; i < delays.size(); i++) {
            int index = i;
            Cancellable timer = fresh.host("a").schedule(ofMillis(delays.get(i)), () -> fired.add(index));
            if (i % 3 != 0) {
                timer.cancel();
            }
        }
        fresh.runUntil(100 * MS);
        assertThat(fired)
                .isEqualTo(IntStream.range(0, delays.size())
                        .filter(i -> i % 3 == 0)
                        .boxed()
                        .sorted(Comparator.comparing(delays::get))
                        .toList());
    }

    @Test
    void tiesBetweenHostsFollowTheSeedUnlessTheyAreCalm() {
        assertThat(LongStream.range(0, 20).mapToObj(seed -> orderOfATie(seed, Overrides.NONE)))
                .containsOnly("test a1 a2 b", "test b a1 a2");
        assertThat(LongStream.range(0, 20).mapToObj(seed -> orderOfATie(seed, Overrides.CALM)))
                .containsOnly("test a1 b a2");
    }

    private static String orderOfATie(long seed, Overrides overrides) {
        World fresh = new World(seed, overrides, false);
        List<String> order = new ArrayList<>();
        for (String task : List.of("a1", "b", "a2")) {
            fresh.host(task.substring(0, 1)).schedule(ofMillis(1), () -> order.add(task));
        }
        fresh.at(MS, "step", () -> order.add("test"));
        fresh.runUntil(MS);
        return String.join(" ", order);
    }

    @Test
    void hooksRunAfterEachEventAndAfterCodeRunAsAHost() {
        world.afterEachEvent(() -> ran.add("hook on " + world.currentHost()));
        a.schedule(ofMillis(1), () -> ran.add("timer on " + world.currentHost()));
        b.run(() -> ran.add("code on " + world.currentHost()));
        run(ofMillis(1));
        assertThat(ran).containsExactly("code on b", "hook on null", "timer on a", "hook on null");
    }

    @Test
    void anEscapedExceptionStaysLatchedWithItsHost() {
        RuntimeException cause = new RuntimeException("oops");
        a.schedule(ofMillis(1), () -> {
            throw cause;
        });
        Throwable first = catchThrowable(() -> run(ofSeconds(1)));
        assertThat(first)
                .hasMessage("An exception escaped a timer of WorldTest on a: java.lang.RuntimeException: oops")
                .cause()
                .isSameAs(cause);
        assertThat(catchThrowable(() -> run(ofSeconds(1)))).isSameAs(first);
        assertThat(world.now()).isEqualTo(MS);
    }

    @Test
    void advancingInsideAnEventFailsEvenIfTheCodeCatchesIt() {
        a.schedule(ofMillis(1), () -> assertThatThrownBy(() -> run(ofMillis(1))));
        assertThatThrownBy(() -> run(ofSeconds(1))).hasMessageContaining("Time cannot advance inside");
    }

    @Test
    @OutsideSimulation("shows that another thread is refused")
    void anotherThreadIsRefusedAndFailsTheRun() throws InterruptedException {
        Thread other = new Thread(() -> assertThatThrownBy(() -> a.schedule(ofMillis(1), () -> {})), "intruder");
        other.start();
        other.join();
        assertThatThrownBy(() -> run(ofSeconds(1))).hasMessageContaining("from the thread \"intruder\"");
    }

    @Test
    void aRunawaySaysWhatWasBusy() {
        world.scheduler().limitEventsPerSecond(5_000);
        a.every(ofMillis(1), () -> {});
        run(ofSeconds(10));
        b.every(ofNanos(1), () -> {});
        assertThatThrownBy(() -> run(ofSeconds(1)))
                .isInstanceOf(Runaway.class)
                .hasMessage("Runaway: more than 5000 events in one simulated second. Busiest:\n"
                        + "  100%  b: a timer of WorldTest");
    }

    @Test
    void theTestsOwnTimersLeaveTheHashAlone() {
        long before = world.trace().hash();
        world.at(MS, "step", () -> {});
        run(ofMillis(2));
        assertThat(world.trace().hash()).isEqualTo(before);
    }
}
