package shop;

public class ApprovalPolicy {
  static final int AUTOMATIC_LIMIT = 50;
  static final int MANAGER_LIMIT = 150;
  static final int MOST_REJECTIONS = 2;

  boolean needsApproval(Order order) {
    return order.total() > AUTOMATIC_LIMIT || order.rejections() > 0;
  }

  boolean needsDirector(Order order) {
    return order.total() >= MANAGER_LIMIT;
  }

  boolean mayRevise(Order order) {
    return order.rejections() < MOST_REJECTIONS;
  }

  void requireAuthority(Order order, Role role) {
    Role least = order.status() == Status.ESCALATED ? Role.DIRECTOR : Role.MANAGER;
    if (!role.isAtLeast(least)) throw new Denied(role + " may not decide");
  }
}
