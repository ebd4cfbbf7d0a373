package dev.replicheck.runtime.internal.record;

import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import java.util.List;
import java.util.stream.Stream;

/**
 * The section of a record that says from which saves its last few lines began. With it a worker whose save was answered
 * only after a load or a restore can tell whether its writes got in first.
 *
 * @param origins the newest first
 */
public record Lineage(List<EntityVersion> origins) {
    private static final String SECTION = "lineage";
    private static final int MOST_ORIGINS = 8;
    private static final ValueType<Lineage> TYPE = ValueTypes.derived(Lineage.class);

    /** Returns the record with a note that a new line begins from it. */
    public static EntityRecord continued(EntityRecord record) {
        return record.withSection(
                SECTION,
                TYPE.encode(new Lineage(savesBehind(record).limit(MOST_ORIGINS).toList())));
    }

    /** Returns whether the record is known to be, or to build on, that version or a later one of its line. */
    public static boolean includes(EntityRecord record, EntityVersion version) {
        return savesBehind(record).anyMatch(save -> save.line() == version.line() && !version.isAfter(save));
    }

    private static Stream<EntityVersion> savesBehind(EntityRecord record) {
        byte[] section = record.section(SECTION);
        return Stream.concat(
                Stream.of(record.savedAt()),
                section.length == 0 ? Stream.empty() : TYPE.decode(section).origins.stream());
    }
}
