package dev.replicheck.runtime.internal.record;

import static dev.replicheck.runtime.internal.codec.Parts.each;
import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.putTagged;
import static dev.replicheck.runtime.internal.codec.Parts.readList;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.Viewers;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * What the store holds of an entity: a format version, the fields below, and a CRC-32C of all that.
 *
 * <p>The format is a {@code u8}, and the version an {@code i32} line, {@code i32} epoch and {@code i64} sequence. The
 * blueprint has the entity's name and each component's type, chunk and settings (as CBOR). Each saved field has its name,
 * whether it is a map, its audience and its bytes. Each section has its name and its bytes; format 1 has no list of
 * sections. The section "shapes" declares the saved fields, as schema text. A record of no bytes stands for a level's entity that was despawned.
 *
 * @param owner empty if nobody owns it
 */
public record EntityRecord(
        EntityVersion savedAt, Blueprint blueprint, String owner, List<SavedField> fields, List<Section> sections) {
    private static final int FORMAT_VERSION = 2;

    /**
     * One field, under a name such as {@code Inventory.slots}.
     *
     * @param body a {@link MapBody}, or an encoded value
     */
    public record SavedField(String name, boolean map, Viewers viewers, byte[] body) {}

    /** What one part of the runtime keeps with an entity. A section that no part takes is saved again as it was. */
    public record Section(String name, byte[] body) {}

    /** Returns a section's body, which is empty if there is no such section. */
    public byte[] section(String name) {
        for (Section section : sections) {
            if (section.name.equals(name)) {
                return section.body;
            }
        }
        return Bytes.NONE;
    }

    /** Returns this record with a section set, or without it if {@code body} is empty. */
    public EntityRecord withSection(String name, byte[] body) {
        List<Section> changed = new ArrayList<>();
        for (Section section : sections) {
            if (!section.name.equals(name)) {
                changed.add(section);
            }
        }
        if (body.length > 0) {
            changed.add(new Section(name, body));
        }
        return new EntityRecord(savedAt, blueprint, owner, fields, changed);
    }

    public byte[] encode() {
        ByteWriter out = new ByteWriter();
        putTagged(out, FORMAT_VERSION, savedAt, blueprint, owner);
        put(out, each(fields, (to, field) -> put(to, field.name, field.map, field.viewers, field.body)));
        put(out, each(sections, (to, section) -> put(to, section.name, section.body)));
        out.writeInt(checksum(out.toByteArray(), out.size()));
        return out.toByteArray();
    }

    /** Reads a record whole, or throws {@link MalformedDataException}. */
    public static EntityRecord decode(byte[] bytes) {
        ByteReader in = new ByteReader(bytes);
        int version = Byte.toUnsignedInt(in.readByte());
        if (version < 1 || version > FORMAT_VERSION) {
            throw new MalformedDataException(
                    "The record has format version " + version + ", and this release reads 1 to " + FORMAT_VERSION);
        }
        EntityRecord record = new EntityRecord(
                EntityVersion.read(in),
                Blueprint.read(in),
                in.readString(),
                readList(in, it -> new SavedField(it.readString(), it.readBoolean(), Viewers.read(it), it.readBytes())),
                version == 1 ? List.of() : readList(in, it -> new Section(it.readString(), it.readBytes())));
        if (in.readInt() != checksum(bytes, bytes.length - Integer.BYTES)) {
            throw new MalformedDataException("The record is damaged: its checksum does not match");
        }
        in.requireEnd();
        return record;
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
