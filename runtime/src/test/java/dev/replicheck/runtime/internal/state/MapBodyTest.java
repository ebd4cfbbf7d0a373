package dev.replicheck.runtime.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.FieldKind;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A map's body, byte for byte. Stores hold these bytes, so they never change within a format version. */
class MapBodyTest {
    private static final String ONE_IS_A = "01 01 01000000 01 0400 01000000 0300 0200 61";
    private static final String REMOVE_NINE_AND_SET_TWO =
            "01 00 02000000 02 0400 09000000 01 0400 02000000 0300 0200 62";

    static final class Chest extends NetworkBehaviour {
        final NetworkMap<Integer, String> slots = new NetworkMap<>();
    }

    private final Chest chest = new Chest();
    private final ReplicatedField slot = ReplicatedField.of(chest.slots);

    @BeforeEach
    void giveTheMapItsCodecs() {
        Chunk.of(chest).prepare(ChunkLayout.of("Chest", List.of(), Chest.class, new ValueTypes()));
    }

    @Test
    void aWholeMapEncodesAsTheManualShows() {
        chest.slots.put(1, "a");

        assertThat(slot.whole().body()).isEqualTo(bytes(ONE_IS_A)).hasSize(chest.slots.encodedBytes());
    }

    @Test
    void aWholeBodyReplacesTheContents() {
        chest.slots.put(9, "old");

        apply(bytes(ONE_IS_A));

        assertThat(chest.slots).containsOnly(entry(1, "a"));
    }

    @Test
    void aBodyOfChangesLeavesOtherKeysAlone() {
        chest.slots.put(1, "a");
        chest.slots.put(9, "old");

        apply(bytes(REMOVE_NINE_AND_SET_TWO));

        assertThat(chest.slots).containsOnly(entry(1, "a"), entry(2, "b"));
        assertThat(MapBody.decode(bytes(REMOVE_NINE_AND_SET_TWO)).encode()).isEqualTo(bytes(REMOVE_NINE_AND_SET_TWO));
    }

    @Test
    void theLastWordOnAKeyCounts() {
        chest.slots.put(1, "a");
        String setOneToB = "01 0400 01000000 0300 0200 62";

        apply(bytes("01 01 02000000" + setOneToB + "01 0400 01000000 0300 0200 61"));
        assertThat(chest.slots).containsOnly(entry(1, "a"));

        apply(bytes("01 00 02000000" + setOneToB + "02 0400 01000000"));
        assertThat(chest.slots).isEmpty();
    }

    @Test
    void aValueThatArrivesAgainStaysTheSameObjectAndRaisesNothing() {
        chest.slots.put(1, "a");
        String held = chest.slots.get(1);
        List<Object> heard = new ArrayList<>();
        chest.slots.onChanged(heard::add);

        apply(bytes("01 00 01000000 01 0400 01000000 0300 0200 61"));

        assertThat(chest.slots.get(1)).isSameAs(held);
        assertThat(heard).isEmpty();
    }

    @Test
    void aBodyCutShortAnywhereIsRefusedWhole() {
        byte[] body = bytes(REMOVE_NINE_AND_SET_TWO);

        for (int length = 0; length < body.length; length++) {
            assertRefused(Arrays.copyOf(body, length), "");
        }
    }

    @Test
    void aNewerVersionIsRefusedByNumber() {
        assertRefused(bytes("02 01 00000000"), "format version 2");
    }

    @Test
    void otherDamageIsRefusedWhole() {
        assertRefused(bytes("01 03 00000000"), "unknown flags");
        assertRefused(bytes("01 01 ffffffff"), "claims -1 entries");
        assertRefused(bytes("01 01 ffffff7f"), "claims 2147483647 entries");
        assertRefused(bytes("01 01 01000000 03 0400 01000000"), "unknown operation 3");
        assertRefused(bytes(ONE_IS_A + "00"), "");
        assertRefused(bytes("01 00 02000000 02 0400 09000000 01 0100 02 0300 0200 62"), "");
    }

    private void assertRefused(byte[] body, String reason) {
        chest.slots.put(9, "old");

        assertThatThrownBy(() -> apply(body))
                .isInstanceOf(MalformedDataException.class)
                .hasMessageContaining(reason);
        assertThat(chest.slots).containsOnly(entry(9, "old"));
    }

    private void apply(byte[] body) {
        slot.stage(new FieldData(0, FieldKind.MAP, Viewers.EVERYONE, body), 0, false)
                .run();
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }
}
