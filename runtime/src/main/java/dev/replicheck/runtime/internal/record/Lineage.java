package dev.replicheck.runtime.internal.record;

import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.readList;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import java.util.ArrayList;
import java.util.List;

/**
 * The section of a record that lists the saves from which its last few lines began, the newest first. With it a worker
 * whose save was answered only after a load or a restore can tell whether its writes got in first.
 */
public final class Lineage {
    private static final String SECTION = "lineage";
    private static final int MOST_ORIGINS = 8;

    private Lineage() {}

    /** Returns the record with a note that a new line begins from it. */
    public static EntityRecord continued(EntityRecord record) {
        List<EntityVersion> saves = savesBehind(record);
        ByteWriter out = new ByteWriter();
        put(out, saves.subList(0, Math.min(saves.size(), MOST_ORIGINS)));
        return record.withSection(SECTION, out.toByteArray());
    }

    /** Returns whether the record is known to be, or to build on, that version or a later one of its line. */
    public static boolean includes(EntityRecord record, EntityVersion version) {
        return savesBehind(record).stream().anyMatch(save -> save.line() == version.line() && !version.isAfter(save));
    }

    private static List<EntityVersion> savesBehind(EntityRecord record) {
        List<EntityVersion> saves = new ArrayList<>(List.of(record.savedAt()));
        ByteReader in = new ByteReader(record.section(SECTION));
        if (in.remaining() > 0) {
            saves.addAll(readList(in, EntityVersion::read));
            in.requireEnd();
        }
        return saves;
    }
}
