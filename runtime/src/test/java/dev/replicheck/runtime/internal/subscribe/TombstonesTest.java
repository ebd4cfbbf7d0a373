package dev.replicheck.runtime.internal.subscribe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("A2")
class TombstonesTest {
    private static final EntityId CHEST = new EntityId(1);

    private final Tombstones tombstones = new Tombstones();

    @Test
    void aLateStateOfTheLastEpochIsBlockedForAMinuteAndALaterEpochNever() {
        EntityVersion last = new EntityVersion(1, 2, 5);
        tombstones.raise(CHEST, last.nextEpoch());
        tombstones.raise(CHEST, EntityVersion.NONE);
        for (int second = 0; second < 60; second++) {
            tombstones.beat();
        }
        assertThat(tombstones.blocks(CHEST, last.next())).isTrue();
        assertThat(tombstones.blocks(CHEST, last.nextEpoch().next())).isFalse();

        tombstones.beat();

        assertThat(tombstones.blocks(CHEST, last)).isFalse();
    }
}
