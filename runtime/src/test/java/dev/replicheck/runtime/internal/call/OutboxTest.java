package dev.replicheck.runtime.internal.call;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.internal.authority.AuthorityFixture;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("R2")
class OutboxTest extends AuthorityFixture implements Outbox.Host {
    private final List<Call> sent = new ArrayList<>();
    private boolean connected = true;
    private final Outbox outbox = new Outbox(loop, node.caller(), this);

    @Test
    void eachCallNamesItsOpenPredecessorAndIsRepeatedUntilAnswered() {
        Replica chest = primaryOf(spawn()).replica();
        RpcCall first = outbox.call(chest, chest.rpc(DEPOSIT), Bytes.NONE);
        outbox.call(chest, chest.rpc(DEPOSIT), Bytes.NONE);

        outbox.onResult(new Result(chest.id(), node.caller(), 1, Answer.RAN));
        world.pass(ofMillis(500));

        assertThat(first.outcome()).contains(RpcOutcome.RAN);
        assertThat(sent)
                .extracting(call -> call.number() + " after " + call.after())
                .containsExactly("1 after 0", "2 after 1", "2 after 0");
    }

    @Test
    void aCallThatTimesOutIsUnknownOnlyIfItEverLeft() {
        Replica chest = primaryOf(spawn()).replica();
        RpcCall left = outbox.call(chest, chest.rpc(DEPOSIT), Bytes.NONE);
        connected = false;
        RpcCall stayed = outbox.call(chest, chest.rpc(DEPOSIT), Bytes.NONE);

        world.pass(ofSeconds(30));

        assertThat(left.outcome()).contains(RpcOutcome.UNKNOWN);
        assertThat(stayed.outcome()).contains(RpcOutcome.REFUSED);
    }

    @Override
    public boolean send(Call call) {
        return connected && sent.add(call);
    }

    @Override
    public void whenRunning(Runnable code) {
        code.run();
    }
}
