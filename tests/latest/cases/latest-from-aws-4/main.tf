# What aws 5 removed, in code that aws 4 applied.
resource "aws_vpc" "main" {
  cidr_block         = "10.40.0.0/16"
  enable_classiclink = false
}

resource "aws_subnet" "private" {
  count      = 2
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
}

data "aws_subnet_ids" "private" {
  vpc_id     = aws_vpc.main.id
  depends_on = [aws_subnet.private]
}

resource "aws_ecs_cluster" "main" {
  name               = "from-4"
  capacity_providers = ["FARGATE"]
}

output "subnets" {
  value = join(",", data.aws_subnet_ids.private.ids)
}
