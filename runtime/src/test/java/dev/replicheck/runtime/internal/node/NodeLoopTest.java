package dev.replicheck.runtime.internal.node;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.entity.EntityId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeLoopTest {
    private final FakeEnvironment world = new FakeEnvironment();
    private final NodeLoop loop = new NodeLoop(world);
    private final List<String> ran = new ArrayList<>();

    @Test
    void aTrippedAssertionIsReportedThoughItIsCaughtAndTheNodeDoesNothingMore() {
        new Alarm(loop, () -> ran.add("alarm")).set(1);

        loop.event(() -> {
            loop.event(() -> ran.add("next event"));
            assertThatThrownBy(() -> loop.check(false, "pigs walk", "the pig"))
                    .hasMessage("here broke its protocol over the pig: pigs walk");
            new StoreRequest<>(loop, "save", store -> store.save(new EntityId(1), null, null), stored -> {}).attempt();
        });
        world.pass(ofSeconds(1));

        assertThat(world.tripped).containsExactly("pigs walk");
        assertThat(world.closed).isTrue();
        assertThat(world.saves).isEmpty();
        assertThat(ran).isEmpty();
    }

    @Test
    void gameCodesOwnAssertionErrorHaltsNothing() {
        loop.event(() -> {
            throw new AssertionError("a bug of the game's");
        });

        assertThat(world.failures).hasSize(1);
        assertThat(loop.isHalted()).isFalse();
    }

    @Test
    void anAlarmThatIsSetAnewWhileItsRingWaitsRingsOnlyAtTheNewTime() {
        Alarm alarm = new Alarm(loop, () -> ran.add("at " + loop.now()));
        alarm.set(5);

        loop.event(() -> {
            world.pass(Duration.ofNanos(5));
            alarm.cancel();
            alarm.set(10);
        });
        world.pass(ofSeconds(1));

        assertThat(ran).containsExactly("at 15");
    }
}
