package subak.core.project;

import java.math.BigDecimal;

/** How many rows may fail: a count, or a percentage of all. */
public record Allowance(BigDecimal amount, boolean percentage) {
    public static final Allowance NONE = new Allowance(BigDecimal.ZERO, false);

    public boolean allows(long failed, long total) {
        BigDecimal most =
                percentage ? amount.multiply(BigDecimal.valueOf(total)).movePointLeft(2) : amount;
        return BigDecimal.valueOf(failed).compareTo(most) <= 0;
    }

    @Override
    public String toString() {
        return amount.toPlainString() + (percentage ? "%" : "");
    }
}
