package dev.replicheck.testkit.internal.cluster;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.testkit.cluster.ClusterNode;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.internal.plan.Arguments;
import org.jspecify.annotations.Nullable;

/** Lets plans store a cluster's nodes and entities by name, and the game's own types by their codecs. */
final class ClusterArguments implements Arguments.Codec {
    private final Builds builds;

    private ClusterArguments(Builds builds) {
        this.builds = builds;
    }

    static void register(Arguments arguments, Builds builds, NodeHandles handles, TrackedEntities entities) {

        arguments.name("node", ClusterNode.class, ClusterNode::name, handles::find);
        arguments.name("entity", Replicas.class, Object::toString, entities::labelled);
        arguments.addCodec(new ClusterArguments(builds));
    }

    @Override
    public byte @Nullable [] encode(Object value) {
        ValueType<Object> type = typeOf(value.getClass());
        return type == null ? null : type.encode(value);
    }

    @Override
    public @Nullable Object decode(Class<?> raw, byte[] bytes) {
        ValueType<Object> type = typeOf(raw);
        return type == null ? null : type.decode(bytes);
    }

    private @Nullable ValueType<Object> typeOf(Class<?> raw) {
        for (Game build : builds.all()) {
            try {
                return GameDefinition.of(build).newValueTypes().of(TypeRef.of(raw));
            } catch (IllegalArgumentException noCodec) {
                // Another build may have registered one.
            }
        }
        return null;
    }
}
