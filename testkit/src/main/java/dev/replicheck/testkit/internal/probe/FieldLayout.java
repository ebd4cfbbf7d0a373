package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.FieldInfo;
import dev.replicheck.testkit.internal.ledger.Layout;
import java.util.List;

/** Reads {@link Slot}s and encoded values by an entity's fields. */
final class FieldLayout implements Layout {
    private final List<FieldInfo> fields;
    private final boolean anyLoose;

    FieldLayout(List<FieldInfo> fields) {
        this.fields = fields;
        this.anyLoose = fields.stream().anyMatch(FieldInfo::loose);
    }

    List<FieldInfo> fields() {
        return fields;
    }

    boolean has(int id) {
        return fields.stream().anyMatch(field -> field.id() == id);
    }

    boolean isSameAs(List<FieldInfo> others) {
        return signature(fields).equals(signature(others));
    }

    FieldInfo field(int id) {
        for (FieldInfo field : fields) {
            if (field.id() == id) {
                return field;
            }
        }
        throw new IllegalArgumentException("No field has the id " + id);
    }

    /** A field's name, without its class unless another field is called the same. */
    String name(int id) {
        String full = field(id).name();
        String simple = simpleName(full);
        if (fields.stream().filter(it -> simpleName(it.name()).equals(simple)).count() == 1) {
            return simple;
        }
        return fields.stream().filter(it -> it.name().equals(full)).count() == 1 ? full : full + "#" + id;
    }

    @Override
    public String keyText(Object key) {
        Slot slot = (Slot) key;
        ValueType<?> keys = field(slot.field()).keys();
        return name(slot.field())
                + (keys == null ? "" : "[" + keys.describe(slot.key().array()) + "]");
    }

    @Override
    public String valueText(Object key, Object value) {
        return field(((Slot) key).field()).values().describe((byte[]) value);
    }

    @Override
    public boolean isPersisted(Object key) {
        return field(((Slot) key).field()).persisted();
    }

    @Override
    public boolean isLoose(Object key) {
        return anyLoose && field(((Slot) key).field()).loose();
    }

    private static List<String> signature(List<FieldInfo> fields) {
        return fields.stream()
                .map(it -> it.id() + " " + it.name() + " " + it.values().shape() + " " + it.persisted())
                .toList();
    }

    private static String simpleName(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }
}
