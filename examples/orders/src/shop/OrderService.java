package shop;

/** One customer's current order, from its draft to its shipment. */
public class OrderService {
  private static final long CURRENT = 1;

  private final OrderRepository orders;
  private final Warehouse warehouse;
  private final Ledger ledger;
  private final CreditBureau bureau;
  private final PaymentGateway gateway;
  private final Mailer mailer;
  private final ApprovalPolicy policy = new ApprovalPolicy();
  private final AuditLog log = new AuditLog();

  public OrderService(
      OrderRepository orders, Warehouse warehouse, Ledger ledger,
      CreditBureau bureau, PaymentGateway gateway, Mailer mailer) {
    this.orders = orders;
    this.warehouse = warehouse;
    this.ledger = ledger;
    this.bureau = bureau;
    this.gateway = gateway;
    this.mailer = mailer;
    orders.save(new Order(CURRENT));
  }

  private Order current(Status... allowed) {
    Order order = orders.find(CURRENT).orElseThrow();
    order.require(allowed);
    return order;
  }

  public void addItems(int quantity) {
    current(Status.DRAFT).add(quantity);
    log.record("added " + quantity);
  }

  public void removeItem() {
    current(Status.DRAFT).removeLast();
    log.record("removed");
  }

  public Status submit() {
    Order order = current(Status.DRAFT);
    if (order.size() == 0) throw new Denied("the order is empty");
    if (!bureau.isGoodFor(order.total())) throw new Denied("no credit");
    warehouse.reserve(order.size());
    order.moveTo(policy.needsApproval(order) ? Status.SUBMITTED : Status.APPROVED);
    log.record("submitted");
    return order.status();
  }

  public void approve(Role role) {
    Order order = current(Status.SUBMITTED, Status.ESCALATED);
    policy.requireAuthority(order, role);
    if (role == Role.MANAGER && policy.needsDirector(order)) {
      order.moveTo(Status.ESCALATED);
    } else {
      order.moveTo(Status.APPROVED);
      mailer.send("approved");
    }
  }

  public void reject(Role role) {
    Order order = current(Status.ESCALATED, Status.SUBMITTED);
    policy.requireAuthority(order, role);
    warehouse.release(order.size());
    order.reject();
    mailer.send("rejected");
  }

  public void revise() {
    Order order = current(Status.REJECTED);
    if (!policy.mayRevise(order)) throw new Denied("rejected too often");
    order.moveTo(Status.DRAFT);
  }

  public boolean pay() {
    Order order = current(Status.APPROVED);
    if (!gateway.charge(order.total())) return false;
    ledger.book(order.total());
    order.moveTo(Status.PAID);
    return true;
  }

  public void ship() {
    Order order = current(Status.PAID);
    warehouse.dispatch(order.size());
    order.moveTo(Status.SHIPPED);
  }

  /** Returns the refund. */
  public int cancel() {
    Order order = current(Status.DRAFT, Status.SUBMITTED, Status.ESCALATED, Status.APPROVED, Status.REJECTED, Status.PAID);
    boolean holdsStock = order.status() != Status.DRAFT && order.status() != Status.REJECTED;
    if (holdsStock) warehouse.release(order.size());
    order.moveTo(Status.CANCELLED);
    return ledger.refund();
  }

  public void startNext() {
    current(Status.SHIPPED, Status.CANCELLED);
    ledger.close();
    orders.save(new Order(CURRENT));
  }
}
