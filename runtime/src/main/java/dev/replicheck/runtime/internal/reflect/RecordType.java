package dev.replicheck.runtime.internal.reflect;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.document.Origin;
import dev.replicheck.runtime.internal.document.Value;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A record. Outside lists and maps its members are set, and overridden, one by one. */
public record RecordType(Class<?> javaType, List<Member> members, Constructor<?> constructor) implements ValueType {
    List<String> names() {
        return members.stream().map(Member::name).toList();
    }

    @Override
    public Object read(Value value, String path, Refs refs) {
        Map<String, Value> given = value.members(path, names());
        List<Object> arguments = new ArrayList<>();
        for (Member member : members) {
            Value part = given.get(member.name());
            if (part == null && !(member.type() instanceof RefType)) {
                throw value.origin().refuse(path, "needs '" + member.name() + "'");
            }
            arguments.add(member.read(part == null ? Value.NULL : part, path + "." + member.name(), refs));
        }
        return create(arguments, value.origin(), path);
    }

    @Override
    public Value write(@Nullable Object value, String path, Refs refs) {
        if (value == null || !javaType.isInstance(value)) {
            throw notA(value, path);
        }
        Map<String, Value> parts = new LinkedHashMap<>();
        for (Member member : members) {
            parts.put(member.name(), member.type().write(member.get(value), path + "." + member.name(), refs));
        }
        return Value.object(parts);
    }

    /** Calls the record's constructor, whose exceptions count as validation. */
    Object create(List<Object> arguments, Origin origin, String path) {
        try {
            return constructor.newInstance(arguments.toArray());
        } catch (InvocationTargetException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw origin.refuse(path, Objects.toString(cause.getMessage(), cause.toString()), cause);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot create " + javaType.getName(), e);
        }
    }
}
