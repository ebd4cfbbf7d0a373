package dev.replicheck.simnet.internal.loader;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds the loops that cannot end by themselves, such as {@code while (!done) turns++}. Such a loop calls nothing, does
 * not synchronise, and reads nothing that it writes, apart from counting. So each turn is like the one before, and it
 * can be told from a long computation without waiting.
 */
final class IdleLoops {
    private static final String ANY_ARRAY = "[]";

    private IdleLoops() {}

    /** The jumps back of those in a method that has not been changed yet. */
    static List<JumpInsnNode> in(MethodNode method, Function<FieldInsnNode, @Nullable FieldNode> fields) {
        List<JumpInsnNode> found = new ArrayList<>();
        InsnList code = method.instructions;
        for (AbstractInsnNode instruction : code) {
            if (instruction instanceof JumpInsnNode jump
                    && code.indexOf(jump.label) < code.indexOf(jump)
                    && isIdle(jump, fields)) {
                found.add(jump);
            }
        }
        return found;
    }

    private static boolean isIdle(JumpInsnNode back, Function<FieldInsnNode, @Nullable FieldNode> fields) {
        Set<String> read = new HashSet<>();
        Set<String> written = new HashSet<>();
        for (AbstractInsnNode at = back.label; at != back; at = at.getNext()) {
            if (at instanceof MethodInsnNode || at instanceof InvokeDynamicInsnNode || at.getOpcode() == MONITORENTER) {
                return false;
            }
            if (at instanceof FieldInsnNode use) {
                FieldNode field = fields.apply(use);
                if (field == null || (field.access & ACC_VOLATILE) != 0) {
                    return false;
                }
            }
            String variable = variableOf(at);
            if (variable != null && !onlyCounts(at, variable)) {
                (writes(at) ? written : read).add(variable);
            }
        }
        return Collections.disjoint(read, written);
    }

    /** Whether this is the load of {@code variable++}. */
    private static boolean onlyCounts(AbstractInsnNode load, String variable) {
        AbstractInsnNode one = load.getNext();
        if (writes(load) || (one.getOpcode() != ICONST_1 && one.getOpcode() != LCONST_1)) {
            return false;
        }
        AbstractInsnNode add = one.getNext();
        return (add.getOpcode() == IADD || add.getOpcode() == LADD)
                && writes(add.getNext())
                && variable.equals(variableOf(add.getNext()));
    }

    private static @Nullable String variableOf(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof VarInsnNode local) {
            return String.valueOf(local.var);
        } else if (instruction instanceof IincInsnNode counter) {
            return String.valueOf(counter.var);
        } else if (instruction instanceof FieldInsnNode field) {
            return field.name;
        }
        return (opcode >= IALOAD && opcode <= SALOAD) || (opcode >= IASTORE && opcode <= SASTORE) ? ANY_ARRAY : null;
    }

    private static boolean writes(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        return (opcode >= ISTORE && opcode <= SASTORE) || opcode == IINC || opcode == PUTFIELD || opcode == PUTSTATIC;
    }
}
