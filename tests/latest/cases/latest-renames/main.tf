# Renamed arguments with their references, a database's id, tags as a list, and a timeouts block.
variable "extra_tags" {
  default = [{
    key                 = "Team"
    value               = "data"
    propagate_at_launch = true
  }]
}

resource "aws_db_instance" "main" {
  identifier          = "renames"
  name                = "shop"
  engine              = "mysql"
  instance_class      = "db.t2.micro"
  allocated_storage   = 10
  username            = "admin"
  password            = "not-a-secret"
  skip_final_snapshot = true

  lifecycle {
    ignore_changes = ["name", "password"]
  }
}

resource "aws_launch_configuration" "web" {
  name          = "renames"
  image_id      = "ami-12c6146b"
  instance_type = "t2.micro"
}

resource "aws_autoscaling_group" "web" {
  name                      = "renames"
  launch_configuration      = "${aws_launch_configuration.web.name}"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"
  tags                      = ["${concat(list(map("key", "Name", "value", "web", "propagate_at_launch", true)), var.extra_tags)}"]

  timeouts {
    delete = "15m"
  }
}

resource "aws_ssm_parameter" "database" {
  name  = "renames-database"
  type  = "String"
  value = "${aws_db_instance.main.id}/${aws_db_instance.main.name}"
}
