package dev.replicheck.simnet.internal.loader;

import static org.objectweb.asm.Opcodes.*;

import dev.replicheck.simnet.internal.agent.Code;
import dev.replicheck.simnet.internal.agent.Hooks;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Marks the places in one method where its thread may be preempted. There are none inside the JDK, so each of its calls
 * is one step unless it blocks. That hides no race of the program's, and keeps what the JDK does only once for a JVM
 * out of the choices.
 */
final class SwitchPoints {
    /** A table that fills a whole method has no races, and no room for more code. */
    private static final int LONGEST_METHOD = 6_000;

    private static final List<String> SYNCHRONISING = List.of(
            "java/util/concurrent/",
            "java/lang/invoke/VarHandle",
            "java/util/Vector",
            "java/util/Stack",
            "java/util/Hashtable",
            "java/util/Timer",
            "java/lang/StringBuffer",
            "java/io/PrintStream",
            "java/nio/channels/");
    private static final List<String> THREAD_CONFINED =
            List.of("java/util/concurrent/TimeUnit", "java/util/concurrent/ThreadLocalRandom");
    private static final List<String> COLLECTIONS = List.of(
            "java/util/Map",
            "java/util/Set",
            "java/util/List",
            "java/util/Queue",
            "java/util/Deque",
            "java/util/Collection");

    private final MethodNode method;
    private final boolean wanted;
    private final List<FieldNode> read = new ArrayList<>();

    SwitchPoints(MethodNode method) {
        this.method = method;
        wanted = !method.name.equals("<clinit>") && method.instructions.size() < LONGEST_METHOD;
    }

    void mark(FieldInsnNode use, FieldNode field) {
        if (!wanted) {
            return;
        }
        if ((field.access & ACC_VOLATILE) != 0) {
            method.instructions.insertBefore(use, Code.probe("switchPoint"));
        } else if (use.getOpcode() == GETFIELD || use.getOpcode() == GETSTATIC) {
            read.add(field);
        } else if (read.contains(field) && !method.name.equals("<init>")) {
            method.instructions.insertBefore(use, Code.probe("plainSwitchPoint"));
        }
    }

    void mark(MethodInsnNode call, Hooks.Site site) {
        if (!wanted || call.name.equals("<init>")) {
            return;
        }
        if (synchronises(call)) {
            method.instructions.insertBefore(call, Code.probe("switchPoint"));
        } else if (call.getOpcode() == INVOKEINTERFACE && COLLECTIONS.contains(call.owner)) {
            method.instructions.insertBefore(call, touchReceiver(call));
        } else if (call.name.equals("start") && site.inherits().test(call.owner, "java/lang/Thread")) {
            method.instructions.insert(call, Code.probe("switchPoint"));
        }
    }

    private static boolean synchronises(MethodInsnNode call) {
        return switch (call.owner) {
            case "sun/misc/Unsafe" -> call.name.matches("compareAnd.*|getAnd.*|putOrdered.*|.*Volatile");
            case "java/lang/Thread" -> call.name.matches("interrupt|interrupted|isInterrupted|isAlive|getState");
            case "java/io/InputStream",
                    "java/io/Reader",
                    "java/io/BufferedReader",
                    "java/io/BufferedInputStream",
                    "java/io/DataInputStream" -> call.name.equals("available") || call.name.equals("ready");
            default -> SYNCHRONISING.stream().anyMatch(call.owner::startsWith) && !THREAD_CONFINED.contains(call.owner);
        };
    }

    /** The receiver lies under the arguments, which wait in spare locals meanwhile. */
    private InsnList touchReceiver(MethodInsnNode call) {
        InsnList code = Code.of(new InsnNode(DUP), Code.probeOfObject("touch"));
        int slot = method.maxLocals;
        for (Type argument : Type.getArgumentTypes(call.desc)) {
            code.insert(new VarInsnNode(argument.getOpcode(ISTORE), slot));
            code.add(new VarInsnNode(argument.getOpcode(ILOAD), slot));
            slot += argument.getSize();
        }
        return code;
    }
}
