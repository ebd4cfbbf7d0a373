package dev.replicheck.specs.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.testkit.SimTest;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("D6")
class CallsBetweenBuildsTest extends SideBySide {
    @SimTest(seeds = 1)
    @Tag("sockets")
    void argumentsAreMatchedByNameInBothDirections() {
        oldHero.on(oldWorker).give.call(new Old.Stack(Old.Kind.SHIELD, 2));
        cluster.settle();
        moveTo(oldWorker);
        hero.on(newClient).give.call(new New.Stack(3, New.Kind.SWORD, 99));
        cluster.settle();

        assertThat(hero.on(newClient).bag)
                .containsEntry(1, new New.Stack(2, New.Kind.SHIELD, 0))
                .containsEntry(2, new New.Stack(3, New.Kind.SWORD, 0));
    }

    @SimTest(seeds = 1)
    void aCallThatTheAuthorityCannotUnderstandIsRefusedAndTheNextRuns() {
        moveTo(oldWorker);
        New.Hero mine = hero.on(newClient);

        RpcCall unknownRpc = mine.earn.call(5);
        RpcCall unknownConstant = mine.give.call(new New.Stack(1, New.Kind.WAND, 0));
        RpcCall known = mine.give.call(new New.Stack(1, New.Kind.SWORD, 0));
        cluster.settle();

        assertThat(List.of(unknownRpc, unknownConstant)).allSatisfy(call -> {
            assertThat(call.outcome()).contains(RpcOutcome.REFUSED);
            assertThat(call.reason()).contains(RpcReasons.NOT_UNDERSTOOD);
        });
        assertThat(known.outcome()).contains(RpcOutcome.RAN);
        assertThat(newClient.isConnected()).isTrue();
    }

    @SimTest(seeds = 3)
    void aCallThatCrossesAHandoverBetweenBuildsRunsOnceAsItWasMeant() {
        cluster.handOver(hero, oldWorker);
        RpcCall call = hero.on(newClient).give.call(new New.Stack(3, New.Kind.SHIELD, 0));
        cluster.settle();

        assertThat(call.outcome()).contains(RpcOutcome.RAN);
        assertThat(oldHero.on(oldClient).bag).hasSize(2).containsEntry(1, new Old.Stack(Old.Kind.SHIELD, 3));
    }

    @SimTest(seeds = 3)
    void anOlderClientRunsTheCallsThatItUnderstandsAcrossAHandover() {
        hero.onAuthority(it -> {
            it.show.call(new New.Stack(1, New.Kind.SWORD, 5));
            it.show.call(new New.Stack(1, New.Kind.WAND, 5));
            it.cheer.call();
        });
        moveTo(oldWorker);
        oldHero.onAuthority(it -> it.show.call(new Old.Stack(Old.Kind.SHIELD, 2)));
        cluster.settle();

        assertThat(oldHero.on(oldClient).heard)
                .containsExactly(new Old.Stack(Old.Kind.SWORD, 1), new Old.Stack(Old.Kind.SHIELD, 2));
        assertThat(hero.on(newClient).heard).containsExactly(new New.Stack(2, New.Kind.SHIELD, 0));
    }
}
