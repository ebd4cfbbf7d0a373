package dev.replicheck.runtime.internal.call;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.AuthorityFixture;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("R2")
class CallRouterTest extends AuthorityFixture implements CallRouter.Routes {
    private static final Caller CALLER = new Caller("other", false, 1);

    private final CallRouter router = new CallRouter(loop, ticker, primaries, this);
    private final List<RpcOutcome> outcomes = new ArrayList<>();
    private Chest chest;

    @BeforeEach
    void spawnChest() {
        chest = spawn();
    }

    @Test
    void aRepeatIsAnsweredAndNotRun() {
        router.dispatch(deposit(1, 1));
        router.dispatch(deposit(1, 1));

        assertThat(chest.gold.get()).isEqualTo(1);
        assertThat(outcomes).containsExactly(RpcOutcome.RAN, RpcOutcome.RAN);
    }

    @Test
    void aCallDoesNotOvertakeItsPredecessor() {
        router.dispatch(deposit(1, 2));
        assertThat(outcomes).isEmpty();

        router.dispatch(deposit(1, 1));
        router.dispatch(deposit(1, 2));

        assertThat(chest.gold.get()).isEqualTo(2);
    }

    @Test
    void aCallRunsOnNoLineButItsOwn() {
        router.dispatch(deposit(0, 1));
        router.dispatch(deposit(2, 1));

        assertThat(chest.gold.get()).isZero();
        assertThat(outcomes).containsExactly(RpcOutcome.UNKNOWN);
    }

    @Test
    void aCallIsHeldWhileTheLeaseHasLapsed() {
        world.pass(ofSeconds(6));
        router.dispatch(deposit(1, 1));
        assertThat(router.heldCount()).isEqualTo(1);

        lease.onRenewed(loop.now());
        router.releaseAll();

        assertThat(chest.gold.get()).isEqualTo(1);
        assertThat(router.heldCount()).isZero();
    }

    private Call deposit(int line, long number) {
        return new Call(
                chest.entity().id(), line, DEPOSIT, Bytes.NONE, number, number - 1, 1, CALLER, 0, loop.name(), 0);
    }

    @Override
    public boolean isFenced(Call call) {
        return false;
    }

    @Override
    public boolean isArriving(EntityId id) {
        return false;
    }

    @Override
    public Peer toAuthority(EntityId id) {
        return null;
    }

    @Override
    public Peer toOrigin(String name, Message outcome) {
        return null;
    }

    @Override
    public void onOwnResult(Result result) {
        outcomes.add(result.answer().outcome());
    }
}
