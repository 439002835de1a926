"""What a student does: open an item, save a draft, submit, sit an exam, revise."""
