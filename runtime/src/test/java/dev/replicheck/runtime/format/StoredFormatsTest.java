package dev.replicheck.runtime.format;

import static dev.replicheck.runtime.format.Samples.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.record.CallsSection;
import dev.replicheck.runtime.internal.record.DirectoryRows;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.record.EntityRecord.SavedField;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import dev.replicheck.runtime.internal.wire.ShapedValue;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What released nodes have written to stores. The samples are never changed: a new format gets new ones. */
class StoredFormatsTest {
    static final EntityRecord RECORD = new EntityRecord(
            new EntityVersion(1, 2, 30),
            new Blueprint(
                    "chest",
                    Stream.of("Bag", "PersistentEntity", "NetBindingComponent")
                            .map(type -> new Blueprint.Part(type, "", new byte[0]))
                            .toList()),
            "alice",
            List.of(
                    new SavedField(
                            "Bag.slots", true, Viewers.EVERYONE, hex("01 01 01000000 01 0400 01000000 0300 0200 61")),
                    new SavedField("Bag.gold", false, Viewers.chosen(List.of("bob")), hex("0c000000"))),
            List.of());

    static final CallsSection CALLS = new CallsSection(
            true,
            List.of(new CallsSection.SentCall(
                    new EntityId(1), 2, List.of("Bag.gift", "Bag.old"), new ShapedValue("Byte", hex("03")))),
            List.of(
                    new CallsSection.KeptAnswer(new EntityId(4), 5, Answer.refused("no")),
                    new CallsSection.KeptAnswer(
                            new EntityId(4), 6, new Answer(RpcOutcome.RAN, null, new ShapedValue("Byte", hex("07"))))));

    static final List<DirectoryRows.Row> ROWS = List.of(
            new DirectoryRows.EntityRow(new EntityId(-7), 1, 2, 3, true, false),
            new DirectoryRows.LeaseRow(3, "worker-1", new Address("host", 7000), 4),
            new DirectoryRows.SessionRow(new Session("alice", 1, 2, 3), new UUID(4, 5), 6, 7),
            new DirectoryRows.CounterRow("generation", 2),
            new DirectoryRows.AssignmentRow("alice", 1, new EntityId(2)),
            new DirectoryRows.KickRow(1, "bob", 2, List.of(3L), "no"));

    private final byte[] record = Samples.read("record-1.txt").get("chest");
    private final Map<String, byte[]> rows = Samples.read("directory-1.txt");

    @Test
    void aRecordOfFormat1Opens() {
        assertThat(EntityRecord.decode(record)).usingRecursiveComparison().isEqualTo(RECORD);
    }

    @Test
    void durableCallsOfFormat1OpenAndALaterFormatIsRefused() {
        byte[] section = Samples.read("calls-1.txt").get("section");
        assertThat(CallsSection.decode(section)).usingRecursiveComparison().isEqualTo(CALLS);

        section[0] = 2;
        assertThatThrownBy(() -> CallsSection.decode(section)).hasMessageContaining("format version 2");
    }

    @Test
    void aRecordKeepsItsSections() {
        EntityRecord read = EntityRecord.decode(RECORD.withSection("key", hex("01"))
                .withSection("key", hex("02"))
                .encode());
        assertThat(read.section("key")).isEqualTo(hex("02"));
        assertThat(read.withSection("key", new byte[0]))
                .usingRecursiveComparison()
                .isEqualTo(RECORD);
    }

    @Test
    void aRecordWithAnyBitFlippedIsRefused() {
        for (int bit = 0; bit < record.length * Byte.SIZE; bit++) {
            byte[] damaged = record.clone();
            damaged[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
            assertThatThrownBy(() -> EntityRecord.decode(damaged)).isInstanceOf(MalformedDataException.class);
        }
    }

    @Test
    void aNewerRecordIsRefusedByItsVersion() {
        record[0] = 3;
        assertThatThrownBy(() -> EntityRecord.decode(record))
                .hasMessage("The record has format version 3, and this release reads 1 to 2");
    }

    @Test
    void everyKindOfRowInFormat1Opens() {
        assertThat(ROWS).hasSameSizeAs(DirectoryRows.Row.class.getPermittedSubclasses());
        for (DirectoryRows.Row row : ROWS) {
            assertThat(DirectoryRows.decode(row.key(), rows.get(row.key()))).isEqualTo(row);
            assertThat(DirectoryRows.encode(row)).isEqualTo(rows.get(row.key()));
        }
    }

    @Test
    void aNewerOrUnknownRowIsRefusedByItsKey() {
        byte[] lease = rows.get("lease/3");
        assertThatThrownBy(() -> DirectoryRows.decode("shard/3", lease)).hasMessageContaining("unknown kind: shard/3");
        lease[0] = 2;
        assertThatThrownBy(() -> DirectoryRows.decode("lease/3", lease))
                .hasMessageContaining("lease/3 has format version 2");
    }
}
