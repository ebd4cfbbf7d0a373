package dev.replicheck.testkit.internal.schema;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.SyncHistory;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.rpc.Rpc;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What a class of behaviour or chunk declares, as reflection shows it. It is read once, and is immutable. */
public final class HolderClass {
    private static final ClassValue<HolderClass> ALL = new ClassValue<>() {
        @Override
        protected HolderClass computeValue(Class<?> type) {
            return new HolderClass(type);
        }
    };

    /** A replicated field or an RPC. */
    static final class Member {
        final Field field;

        /** A map's key type and value type, another field's value type, or an RPC's argument types and then others. */
        final List<TypeRef> types;

        final Audience audience;
        final boolean persisted;
        final int historyTicks;
        private final Names names;
        private final Names inComponent;

        private Member(Field field, TypeRef declarer, Names names, Names component) {
            this.field = field;
            types = declarer.resolve(field.getGenericType()).arguments();
            VisibleTo visibleTo = field.getAnnotation(VisibleTo.class);
            audience = visibleTo == null ? Audience.EVERYONE : visibleTo.value();
            persisted = field.isAnnotationPresent(Persist.class);
            SyncHistory history = field.getAnnotation(SyncHistory.class);
            historyTicks = history == null || field.getType() != NetworkVariable.class ? 0 : history.ticks();
            this.names = names;
            inComponent = names.within(component);
        }

        /** Its full names in one behaviour or chunk. */
        Names namesIn(Object holder) {
            return holder instanceof ReplicaChunk ? names.within(namesOf(holder)) : inComponent;
        }
    }

    /** The maps, variables and data sets. */
    final List<Member> fields = new ArrayList<>();

    final List<Member> rpcs = new ArrayList<>();

    /** Whether it is a behaviour with an {@code onNetworkTick} of its own. */
    public final boolean ticks;

    private final Names names;

    private HolderClass(Class<?> holder) {
        names = Names.ofComponent(holder);
        boolean hasTick = false;
        for (TypeRef type = TypeRef.of(holder); type != null; type = type.superclass()) {
            for (Field field : type.raw().getDeclaredFields()) {
                Class<?> kind = field.getType();
                if (kind == NetworkMap.class || kind == NetworkVariable.class || kind == DataSet.class) {
                    fields.add(new Member(field, type, Names.ofMember(field), names));
                } else if (kind.getPackage() == Rpc.class.getPackage()) {
                    rpcs.add(new Member(field, type, new Names(field.getName(), List.of()), names));
                }
            }
            if (NetworkBehaviour.class.isAssignableFrom(type.raw()) && type.raw() != NetworkBehaviour.class) {
                for (Method method : type.raw().getDeclaredMethods()) {
                    hasTick |= method.getName().equals("onNetworkTick")
                            && List.of(method.getParameterTypes()).equals(List.of(Duration.class));
                }
            }
        }
        ticks = hasTick;
    }

    public static HolderClass of(Object holder) {
        return ALL.get(holder.getClass());
    }

    static Names namesOf(Object holder) {
        return holder instanceof ReplicaChunk chunk ? new Names(chunk.name(), List.of()) : of(holder).names;
    }

    Member declaring(Field field) {
        for (Member member : fields) {
            if (member.field.equals(field)) {
                return member;
            }
        }
        throw new IllegalStateException(field + " is replicated, but is no map, variable or data set");
    }
}
