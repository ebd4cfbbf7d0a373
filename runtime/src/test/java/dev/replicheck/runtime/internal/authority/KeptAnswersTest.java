package dev.replicheck.runtime.internal.authority;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.DurableMessage.DurableCall;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.ShapedValue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("R9")
class KeptAnswersTest {
    private static final EntityId SENDER = new EntityId(1);

    private final KeptAnswers answers = new KeptAnswers();

    @Test
    void aCallWaitsForItsPredecessorAndIsDueOnce() {
        assertThat(answers.isDue(call(8, 5, at(1)), at(1))).isFalse();

        answers.keep(SENDER, 5, Answer.RAN);

        assertThat(answers.isDue(call(5, 0, at(1)), at(1))).isFalse();
        assertThat(answers.isDue(call(8, 5, at(1)), at(1))).isTrue();
    }

    @Test
    void aLateCopyDoesNotRunAfterItsSenderIsForgotten() {
        for (int sender = 1; sender <= 2_000; sender++) {
            answers.keep(new EntityId(sender), 5, Answer.RAN);
            answers.settle(new EntityId(sender), 5, at(sender));
            assertThat(answers.isDue(call(5, 0, at(1)), at(sender + 1))).isFalse();
        }

        assertThat(answers.lastFrom(SENDER)).isZero();
        assertThat(answers.pack()).isEmpty();
        assertThat(answers.isDue(call(6, 0, at(1_990)), at(2_001))).isTrue();
    }

    @Test
    void aLateCopyDoesNotRunInTheNextEpochWhichRemembersNoSettledSender() {
        assertThat(answers.isDue(call(5, 0, at(9)), new EntityVersion(1, 2, 1))).isFalse();
    }

    private static DurableCall call(long number, long after, EntityVersion seen) {
        return new DurableCall(
                new EntityId(0), SENDER, "sender", seen, number, after, 0, new ShapedValue("", Bytes.NONE));
    }

    private static EntityVersion at(long sequence) {
        return new EntityVersion(1, 1, sequence);
    }
}
