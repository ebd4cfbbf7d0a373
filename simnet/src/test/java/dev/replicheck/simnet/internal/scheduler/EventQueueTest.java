package dev.replicheck.simnet.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.internal.choice.Overrides;
import dev.replicheck.simnet.internal.choice.SeededRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventQueueTest {
    private record Due(long time, int order) {}

    @ParameterizedTest
    @ValueSource(ints = {5, 200, 3_000})
    void eventsFireByTimeAndThenInTheOrderOfSchedulingHoweverManyWaitOrMove(int count) {
        Scheduler scheduler = new Scheduler(1, Overrides.NONE, false);
        RandomGenerator random = new SeededRandom(count);
        Map<Event, Due> waiting = new HashMap<>();
        List<Due> fired = new ArrayList<>();
        List<Due> expected = new ArrayList<>();
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            events.add(new Task(scheduler, null, "a task", () -> fired.add(waiting.remove(events.get(index)))));
        }

        for (int round = 0, order = 0; round < 8; round++) {
            for (int i = 0; i < count; i++) {
                Event event = events.get(random.nextInt(count));
                if (random.nextInt(4) == 0) {
                    event.cancel();
                    waiting.remove(event);
                } else {
                    long time = scheduler.now() + random.nextInt(100);
                    event.scheduleAt(time);
                    waiting.put(event, new Due(time, order++));
                }
            }
            assertThat(scheduler.events(event -> true).stream().map(waiting::get))
                    .isEqualTo(inOrder(waiting, Long.MAX_VALUE));
            long deadline = scheduler.now() + random.nextInt(100);
            expected.addAll(inOrder(waiting, deadline));
            scheduler.runUntil(deadline);
        }

        assertThat(fired).isNotEmpty().isEqualTo(expected);
    }

    private static List<Due> inOrder(Map<Event, Due> waiting, long deadline) {
        return waiting.values().stream()
                .filter(due -> due.time <= deadline)
                .sorted(Comparator.comparingLong(Due::time).thenComparingInt(Due::order))
                .toList();
    }
}
